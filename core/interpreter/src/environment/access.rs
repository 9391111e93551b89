//! What the search for faults asks about a resource.

use dxil::resource::ResourceClass;

use super::{Address, Environment, Handle};
use crate::Location;

impl Environment<'_> {
    #[inline]
    pub fn is_writable(&self, handle: Handle) -> bool {
        self.view(handle).is_some_and(|view| view.properties.class == ResourceClass::Uav)
    }

    /// Whether the resource is declared for threads to take turns at, in ways that no barrier shows.
    pub fn orders_accesses(&self, handle: Handle) -> bool {
        self.view(handle).is_some_and(|view| view.properties.rasterizer_ordered || view.properties.globally_coherent)
    }

    pub fn location(&self, address: Address) -> Option<Location> {
        Some(match address {
            Address::Bytes { handle, offset } => Location::Bytes { slot: self.slot(handle)?, offset },
            Address::Texel { handle, coordinates, channel } => {
                Location::Texel { slot: self.slot(handle)?, coordinates, channel }
            }
        })
    }
}
