//! Every change to a module's code. Each keeps the use lists, names, origins and edit count right.

mod blocks;
mod globals;
mod insts;
mod uses;
