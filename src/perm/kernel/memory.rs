//! Help for tables that are far larger than the caches.

use std::alloc::{Layout, alloc_zeroed};

/// `count` zeros, unless the system refuses. A page takes up memory only once it is written to.
pub fn zeroed_bytes(count: usize) -> Option<Vec<u8>> {
    let layout = Layout::array::<u8>(count.max(1)).ok()?;
    // SAFETY: the layout is not empty.
    let start = unsafe { alloc_zeroed(layout) };
    if start.is_null() {
        return None;
    }
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(start, layout.size());
    // SAFETY: it came from the global allocator with this layout, and is all written.
    Some(unsafe { Vec::from_raw_parts(start, count, count.max(1)) })
}

/// With small pages, most of the time of a random access goes to finding the page.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(start: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = start.align_offset(HUGE_PAGE);
    let length = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the range lies within the allocation, and the advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
    }
}

/// Starts to bring `item` into the cache.
#[inline]
pub fn prefetch<T>(item: &T) {
    let address: *const T = item;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch has no effect but on speed, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: as above.
    unsafe {
        std::arch::asm!("prfm pldl2keep, [{0}]", in(reg) address, options(nostack, readonly));
    }
    _ = address;
}
