//! The processor's optional instructions, chosen at run time so that the default build is the fast one.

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

/// As [`accelerated`]. The compiler knows that an argument stays as it is, unlike what a closure captures, so it
/// can keep parts of `fixed` in registers.
#[inline(always)]
pub fn accelerated_on<F, T>(fixed: &F, work: impl FnOnce(&F) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if *x86::IS_MODERN {
        // SAFETY: `IS_MODERN` found every feature that `modern` is compiled for.
        return unsafe { x86::modern(fixed, work) };
    }
    work(fixed)
}

/// Starts to load `place` into the cache.
#[inline(always)]
pub fn prefetch<T>(place: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can observe.
    unsafe {
        std::arch::x86_64::_mm_prefetch(std::ptr::from_ref(place).cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = place;
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::sync::LazyLock;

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
    pub(super) fn modern<F, T>(fixed: &F, work: impl FnOnce(&F) -> T) -> T {
        work(fixed)
    }
}
