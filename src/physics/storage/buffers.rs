//! Buffers that are kept from tick to tick, so that a steady tick allocates nothing.

/// The first `count` of some scratch buffers that are kept from tick to tick.
pub(crate) fn scratch<T: Default>(buffers: &mut Vec<T>, count: usize) -> &mut [T] {
    if buffers.len() < count {
        buffers.resize_with(count, T::default);
    }
    &mut buffers[..count]
}

#[inline]
pub(crate) fn refill<T: Clone>(buffer: &mut Vec<T>, count: usize, value: T) {
    buffer.clear();
    buffer.resize(count, value);
}

/// Asks the processor to start loading the cache lines of an item that will soon be needed.
#[inline]
pub(crate) fn prefetch<T>(items: &[T], index: u32) {
    #[cfg(target_arch = "x86_64")]
    for line in (0..size_of::<T>()).step_by(64) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let address = items.as_ptr().wrapping_add(index as usize).cast::<i8>().wrapping_add(line);
        // SAFETY: every x86-64 processor has it, and it reads nothing, whatever the address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address) };
    }
    let _ = (items, index);
}
