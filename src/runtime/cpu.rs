//! The processor's optional instructions, chosen at run time so that the default build is the fast one.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Runs `work` compiled for AVX2 and the bit-counting instructions, if the processor has them.
///
/// Only code that is inlined into `work` gains, so mark the closure and its hot callees `#[inline(always)]`.
#[inline(always)]
pub fn accelerated<T>(work: impl FnOnce() -> T) -> T {
    accelerated_on(
        &(),
        #[inline(always)]
        |()| work(),
    )
}

/// Runs `work` compiled for AVX2, if the processor has it. Only code that is `#[inline(always)]` into `work` gains.
///
/// The compiler knows that an argument stays as it is, unlike what a closure captures, so it can keep parts of `fixed`
/// in registers.
#[inline(always)]
pub fn accelerated_on<F, T>(fixed: &F, work: impl FnOnce(&F) -> T) -> T {
    accelerated_with(
        fixed,
        #[inline(always)]
        |fixed, _| work(fixed),
    )
}

/// As [`accelerated_on`], for work that asks for vector instructions itself.
#[inline(always)]
pub(crate) fn accelerated_with<F, T>(fixed: &F, work: impl FnOnce(&F, Simd) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if *x86::IS_MODERN {
        // SAFETY: `IS_MODERN` found every feature that `modern` is compiled for.
        return unsafe { x86::modern(fixed, work) };
    }
    work(fixed, Simd::PORTABLE)
}

/// The instructions that the running code was compiled for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd {
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
}

impl Simd {
    pub(crate) const PORTABLE: Self = Self {
        #[cfg(target_arch = "x86_64")]
        has_avx2: false,
    };

    /// A bit for each word whose `low` bits are at most `floor`, or whose other bits are those `wanted`. The top bit
    /// must not be low. Other threads may be writing the words, and each is then read as by a relaxed load.
    #[inline(always)]
    pub(crate) fn select(self, words: &[AtomicU64; 4], low: u64, floor: u64, wanted: u64) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: only `modern` makes a `Simd` that has AVX2.
            return unsafe { x86::select(words, low, floor, wanted) };
        }
        let is_selected = |word: u64| (word & low <= floor) | (word & !low == wanted);
        (0..4).fold(0, |bits, index| bits | u32::from(is_selected(words[index].load(Relaxed))) << index)
    }
}

/// Starts to load `place` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(place: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address changes nothing that a program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch(place.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}

/// Addresses to load in bursts, between other work. All at once would stall until memory had answered most, and one at
/// a time would leave too few on their way together.
#[derive(Debug, Default)]
pub struct Prefetches<'a> {
    addresses: &'a [usize],
    ticks: usize,
}

impl<'a> Prefetches<'a> {
    const BURST: usize = 48;

    #[inline]
    pub(crate) fn new(addresses: &'a [usize]) -> Self {
        Self { addresses, ticks: 0 }
    }

    /// Starts about one load for each call, while any is left.
    #[inline(always)]
    pub(crate) fn tick(&mut self) {
        if self.ticks == 0 {
            let (burst, rest) = self.addresses.split_at(Self::BURST.min(self.addresses.len()));
            burst.iter().for_each(|&address| prefetch(std::ptr::without_provenance::<u8>(address)));
            (self.addresses, self.ticks) = (rest, if rest.is_empty() { usize::MAX } else { Self::BURST });
        }
        self.ticks -= 1;
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::sync::LazyLock;
    use std::sync::atomic::AtomicU64;

    use super::Simd;

    /// `REDCAR_PORTABLE` forces the plain code, so that it can be tested and measured on any machine.
    pub(super) static IS_MODERN: LazyLock<bool> = LazyLock::new(|| {
        std::env::var_os("REDCAR_PORTABLE").is_none()
            && is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub(super) fn modern<F, T>(fixed: &F, work: impl FnOnce(&F, Simd) -> T) -> T {
        work(fixed, Simd { has_avx2: true })
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn select(words: &[AtomicU64; 4], low: u64, floor: u64, wanted: u64) -> u32 {
        let loaded: __m256i;
        // SAFETY: it reads the 32 bytes of `words`. The processor reads each aligned word whole, so this is four
        // relaxed loads. Rust has no atomic vector load, and an intrinsic would be a data race.
        unsafe {
            std::arch::asm!(
                "vmovdqu {loaded}, [{words}]",
                loaded = out(ymm_reg) loaded,
                words = in(reg) words,
                options(readonly, nostack, preserves_flags),
            );
        }
        let (low, above, wanted) = (low.cast_signed(), floor.cast_signed() + 1, wanted.cast_signed());
        let (low, above) = (_mm256_set1_epi64x(low), _mm256_set1_epi64x(above));
        let is_low = _mm256_cmpgt_epi64(above, _mm256_and_si256(low, loaded));
        let is_wanted = _mm256_cmpeq_epi64(_mm256_andnot_si256(low, loaded), _mm256_set1_epi64x(wanted));
        _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_or_si256(is_low, is_wanted))).cast_unsigned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_select_the_words_that_plain_code_does() {
        const WANTED: u64 = u64::MAX << 8;
        for (words, expected) in
            [([0, 17, WANTED | 99, 16], 0b1101), ([1 << 63 | 16, 255, 1 << 63 | 17, 17], 0b0001)]
        {
            let select = |words: &[AtomicU64; 4], simd: Simd| simd.select(words, 255, 16, WANTED);
            let words = words.map(AtomicU64::new);
            assert_eq!([accelerated_with(&words, select), select(&words, Simd::PORTABLE)], [expected; 2]);
        }
    }
}
