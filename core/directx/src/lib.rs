//! The passes and analyses of the DirectX back end.
