//! Sixteen lanes of 32 bits, in as many SIMD registers as that takes.

use std::ops::{Add, Mul, Sub};
use std::slice;

use bytemuck::{Pod, Zeroable, cast, cast_slice, cast_slice_mut};
use pulp::Simd;

pub(crate) const LANES: usize = 16;
/// Added to a small number, it leaves the nearest integer in the sum's lowest bits.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

/// A cache line. A lane holds a float, an integer, two 16-bit integers or four bytes.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub(crate) [u32; LANES]);

impl Line {
    #[inline(always)]
    pub(crate) fn floats(self) -> [f32; LANES] {
        cast(self)
    }
}

/// A [`Line`] in registers. Its operators treat the lanes as floats.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<S> {
    simd: S,
    pub(crate) line: Line,
}

/// Applies an operation of [`Simd`] to each register of its operands.
macro_rules! by_register {
    ($simd:expr, $operation:ident, $register:ident, $($operand:expr),+) => {{
        let mut line = Line::zeroed();
        let registers: &mut [S::$register] = cast_slice_mut(slice::from_mut(&mut line));
        for at in 0..registers.len() {
            registers[at] = $simd.$operation(
                $(cast_slice::<_, S::$register>(slice::from_ref(&$operand.line))[at]),+
            );
        }
        Lanes { simd: $simd, line }
    }};
}

macro_rules! binary {
    ($($(#[$doc:meta])* $visibility:vis $name:ident = $operation:ident on $register:ident;)+) => {$(
        $(#[$doc])*
        #[inline(always)]
        $visibility fn $name(self, other: Self) -> Self {
            by_register!(self.simd, $operation, $register, self, other)
        }
    )+};
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, line: Line) -> Self {
        Self { simd, line }
    }

    #[inline(always)]
    pub(crate) fn splat(simd: S, value: f32) -> Self {
        Self::splat_bits(simd, value.to_bits())
    }

    #[inline(always)]
    pub(crate) fn splat_bits(simd: S, bits: u32) -> Self {
        let mut line = Line::zeroed();
        cast_slice_mut(slice::from_mut(&mut line)).fill(simd.splat_u32s(bits));
        Self { simd, line }
    }

    binary! {
        pub(crate) max = max_f32s on f32s;
        pub(crate) min = min_f32s on f32s;
        pub(crate) divide = div_f32s on f32s;
        /// On magnitudes this is the floats' maximum too, and it keeps a NaN.
        pub(crate) integer_max = max_i32s on i32s;
        pub(crate) wrapping_add = add_u32s on u32s;
        pub(crate) and = and_u32s on u32s;
        pub(crate) xor = xor_u32s on u32s;
    }

    /// `self × factor + term`, in one step wherever that is an instruction.
    #[inline(always)]
    pub(crate) fn mul_add(self, factor: Self, term: Self) -> Self {
        by_register!(self.simd, mul_add_e_f32s, f32s, self, factor, term)
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        by_register!(self.simd, abs_f32s, f32s, self)
    }

    #[inline(always)]
    pub(crate) fn sqrt(self) -> Self {
        by_register!(self.simd, sqrt_f32s, f32s, self)
    }

    #[inline(always)]
    pub(crate) fn recip(self) -> Self {
        Self::splat(self.simd, 1.0).divide(self)
    }

    #[inline(always)]
    pub(crate) fn shift_left(self, bits: u32) -> Self {
        let bits = Self::splat_bits(self.simd, bits);
        by_register!(self.simd, wrapping_dyn_shl_u32s, u32s, self, bits)
    }

    /// Converts signed integers to floats.
    #[inline(always)]
    pub(crate) fn to_floats(mut self) -> Self {
        for lane in 0..LANES {
            self.line.0[lane] = (self.line.0[lane] as i32 as f32).to_bits();
        }
        self
    }

    /// The coefficients start with the highest power's.
    #[inline(always)]
    pub(crate) fn polynomial<const N: usize>(self, coefficients: [f32; N]) -> Self {
        let mut sum = Self::splat(self.simd, coefficients[0]);
        for at in 1..N {
            sum = sum.mul_add(self, Self::splat(self.simd, coefficients[at]));
        }
        sum
    }
}

impl<S: Simd> Add for Lanes<S> {
    type Output = Self;
    binary! { add = add_f32s on f32s; }
}

impl<S: Simd> Sub for Lanes<S> {
    type Output = Self;
    binary! { sub = sub_f32s on f32s; }
}

impl<S: Simd> Mul for Lanes<S> {
    type Output = Self;
    binary! { mul = mul_f32s on f32s; }
}
