//! The int8 kernel for Intel's Advanced Matrix Extensions. Their intrinsics are not yet stable.

use std::arch::asm;
use std::arch::x86_64::__cpuid_count;
use std::sync::LazyLock;

use super::vnni::AVX512_VNNI;
use super::{Kernels, Panel, Sums, tiles};
use crate::lanes::Line;

/// Two tiles of sixteen outputs by two strips, which with their operands fill the eight registers.
const OUTPUTS: usize = 32;
/// AMX-TILE and AMX-INT8, in EDX of CPUID's leaf 7.
const FEATURES: u32 = 0b11 << 24;
const ARCH_REQ_XCOMP_PERM: libc::c_long = 0x1023;
const XFEATURE_XTILEDATA: libc::c_long = 18;

pub(super) const AMX: Kernels = Kernels {
    name: "amx",
    is_supported: || *IS_PERMITTED,
    tile_outputs: OUTPUTS,
    enter: configure,
    leave: release,
    multiply,
    ..AVX512_VNNI
};

/// Linux lets a process use the tiles only once it has asked.
static IS_PERMITTED: LazyLock<bool> = LazyLock::new(|| {
    (AVX512_VNNI.is_supported)()
        && __cpuid_count(7, 0).edx & FEATURES == FEATURES
        // SAFETY: the call takes no pointer, and only changes what the process may execute.
        && unsafe { libc::syscall(libc::SYS_arch_prctl, ARCH_REQ_XCOMP_PERM, XFEATURE_XTILEDATA) == 0 }
});

/// Makes each register sixteen rows of 64 bytes.
unsafe fn configure() {
    let mut configuration = [0_u8; 64];
    // The first palette is the only one so far.
    configuration[0] = 1;
    for register in 0..8 {
        configuration[16 + 2 * register] = 64;
        configuration[48 + register] = 16;
    }
    // SAFETY: it reads those 64 bytes, and the compiler keeps nothing in the tiles.
    unsafe { asm!("ldtilecfg [{}]", in(reg) &configuration, options(nostack, readonly)) };
}

/// Tiles in use make every context switch slower.
unsafe fn release() {
    // SAFETY: the compiler keeps nothing in the tiles.
    unsafe { asm!("tilerelease", options(nostack, nomem)) };
}

unsafe fn multiply(panel: Panel<'_>, states: &[Line], sums: &mut [Sums]) {
    // A single strip is multiplied twice, which costs less than its loads.
    let (last, mut ahead) = (sums.len() - 1, panel.ahead);
    let second_states = &states[last * states.len() / 2..];
    for (first, weights) in tiles::<OUTPUTS>(panel) {
        let first_sums = sums.as_flattened_mut()[first..].as_mut_ptr();
        // SAFETY: for each chunk of `weights` it reads one of each strip, which has as many. It
        // writes 32 lines of each strip's sums.
        unsafe {
            asm!(
                "tilezero tmm0",
                "tilezero tmm1",
                "tilezero tmm2",
                "tilezero tmm3",
                "2:",
                "tileloadd tmm4, [{weights} + {line}]",
                "tileloadd tmm6, [{first_states} + {line}]",
                "tdpbsud tmm0, tmm4, tmm6",
                "tileloadd tmm7, [{second_states} + {line}]",
                "tdpbsud tmm2, tmm4, tmm7",
                "tileloadd tmm5, [{weights} + {line} + 1024]",
                "tdpbsud tmm1, tmm5, tmm6",
                "tdpbsud tmm3, tmm5, tmm7",
                ".irp at, 0, 1, 2, 3, 4, 5, 6, 7",
                r"    prefetcht1 [{ahead} + 64 * \at]",
                ".endr",
                "add {ahead}, 512",
                "add {weights}, 2048",
                "add {first_states}, 1024",
                "add {second_states}, 1024",
                "dec {chunks}",
                "jnz 2b",
                "tilestored [{first_sums} + {line}], tmm0",
                "tilestored [{first_sums} + {line} + 1024], tmm1",
                "tilestored [{second_sums} + {line}], tmm2",
                "tilestored [{second_sums} + {line} + 1024], tmm3",
                chunks = inout(reg) weights.len() => _,
                weights = inout(reg) weights.as_ptr() => _,
                first_states = inout(reg) states.as_ptr() => _,
                second_states = inout(reg) second_states.as_ptr() => _,
                ahead = inout(reg) ahead,
                first_sums = in(reg) first_sums,
                second_sums = in(reg) first_sums.add(last * super::PANEL),
                line = in(reg) size_of::<Line>(),
                options(nostack),
            );
        }
    }
}
