//! Each macro turns declarations into code that compiles only while they hold.

/// Functions and methods. Generic parameters go in square brackets, and `this` stands for `self`.
macro_rules! calls {
    ($(
        $($path:ident)::+ $([$($generics:tt)*])? ($($name:ident: $type:ty),*) $(-> $result:ty)?;
    )*) => {$(
        const _: () = {
            fn call<$($($generics)*)?>($($name: $type),*) $(-> $result)? {
                $($path)::+($($name),*)
            }
        };
    )*};
}

/// Functions that a constant may call.
macro_rules! const_calls {
    ($(
        $($path:ident)::+ $([$lifetime:lifetime])? ($($name:ident: $type:ty),*) -> $result:ty;
    )*) => {$(
        const _: () = {
            const fn call<$($lifetime)?>($($name: $type),*) -> $result {
                $($path)::+($($name),*)
            }
        };
    )*};
}

/// Structs that a program may build from all their fields, and so may gain none.
macro_rules! structs {
    ($($struct:ty { $($field:ident: $type:ty),* })*) => {$(
        const _: () = {
            type Struct = $struct;
            let _ = |$($field: $type),*| Struct { $($field),* };
        };
    )*};
}

/// The public fields of structs that may gain more.
macro_rules! fields {
    ($($struct:ty { $($field:tt: $type:ty),* })*) => {$($(
        const _: fn(&$struct) -> *const $type = |value| &raw const value.$field;
    )*)*};
}

/// Enums that a program may match without a wildcard, and so may gain no variant.
macro_rules! enums {
    ($($enum:ty { $($variant:ident $(($($tuple:tt)*))?),* })*) => {$(
        variants! { $enum { $($variant $(($($tuple)*))?),* } }
        const _: fn($enum) = |value| {
            type Enum = $enum;
            match value {
                $(Enum::$variant { .. } => {})*
            }
        };
    )*};
}

/// The variants of enums that may gain more.
macro_rules! variants {
    ($($enum:ty { $($variant:ident $(($($tuple:tt)*))? $({$($named:tt)*})?),* })*) => {$($(
        variant! { $enum, $variant $(($($tuple)*))? $({$($named)*})? }
    )*)*};
}

macro_rules! variant {
    ($enum:ty, $variant:ident) => {
        const _: fn() -> $enum = || <$enum>::$variant;
    };
    ($enum:ty, $variant:ident($($type:ty),*)) => {
        const _: fn($($type),*) -> $enum = <$enum>::$variant;
    };
    ($enum:ty, $variant:ident { $($field:ident: $type:ty),* }) => {
        const _: () = {
            type Enum = $enum;
            let _ = |$($field: $type),*| Enum::$variant { $($field),* };
        };
    };
    ($enum:ty, $variant:ident { $($field:ident: $type:ty,)* .. }) => {
        const _: fn($enum) -> Option<($($type,)*)> = |value| {
            type Enum = $enum;
            match value {
                Enum::$variant { $($field,)* .. } => Some(($($field,)*)),
                _ => None,
            }
        };
    };
}

/// The traits that each type implements.
macro_rules! traits {
    ($($type:ty { $($bounds:tt)* })*) => {$(
        const _: fn() = {
            fn implements<T: $($bounds)*>() {}
            implements::<$type>
        };
    )*};
}
