//! The typed indices by which every stage refers to the parts of a function.

macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// Its position in the order of creation, from 0: a key for dense side tables.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

index_type!(
    /// A block of one function.
    Block
);
index_type!(
    /// An argument, constant, block parameter or instruction of one function.
    Value
);
