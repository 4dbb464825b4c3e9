// Package large allocates arrays that are read or written all over.
package large

import "unsafe"

// pageBytes is the size of a huge page.
const pageBytes = 2 << 20

// Make is make([]E, n), in huge pages where the system has them. With ordinary pages, such an array
// costs a fault for every 4 KiB, and a walk of the page tables for nearly every access.
func Make[E int32 | int64 | ~uint64 | float32 | float64](n int) []E {
	array := make([]E, n)
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(array))), n*int(unsafe.Sizeof(E(0))))
	if len(memory) >= 2*pageBytes {
		memory = memory[-uintptr(unsafe.Pointer(&memory[0]))%pageBytes:]
		adviseHugePages(memory[:len(memory)&^(pageBytes-1)])
	}
	return array
}
