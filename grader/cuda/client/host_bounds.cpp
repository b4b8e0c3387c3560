#include "cuda/client/host_bounds.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unwind.h>

#include "cuda/client/host_heap.h"

namespace gridmark::client {
namespace {

// Each function that finds where an object ends returns 0 if it cannot tell.

/// The word before an element in the middle of an array may look like a size too, so this goes from the first block on.
Address end_of_block(const HostHeap& heap, Address address) {
  // A program with very many blocks and copies is not checked for long.
  static std::uint64_t steps_left = 20000000;
  for (Address block = heap.begin; block <= address && steps_left > 0; --steps_left) {
    const std::uint64_t size = heap.size_of(block);
    if (size == 0) return 0;
    if (address < block + size - HostHeap::kHeaderBytes) return block + size - HostHeap::kHeaderBytes;
    block += size;
  }
  return 0;
}

std::vector<MemoryRange> variables_in(const std::byte* program) {
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(program);
  const auto* sections = reinterpret_cast<const Elf64_Shdr*>(program + header->e_shoff);
  std::vector<MemoryRange> variables;
  for (const Elf64_Shdr* section = sections; section != sections + header->e_shnum; ++section) {
    if (section->sh_type != SHT_SYMTAB) continue;
    const auto* symbols = reinterpret_cast<const Elf64_Sym*>(program + section->sh_offset);
    for (std::size_t i = 0; i < section->sh_size / sizeof(Elf64_Sym); ++i) {
      if (ELF64_ST_TYPE(symbols[i].st_info) == STT_OBJECT)
        variables.push_back({symbols[i].st_value, symbols[i].st_size});
    }
  }
  return variables;
}

/// From the program's own symbol table, whose addresses hold since it is linked statically. There are none if the
/// sandbox lets it open no file.
struct StaticVariables {
  StaticVariables() {
    const int file = openat(AT_FDCWD, "/proc/self/exe", O_RDONLY);
    if (file < 0) return;
    const off_t size = lseek(file, 0, SEEK_END);
    void* const program = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (program == MAP_FAILED) return;
    all = variables_in(static_cast<const std::byte*>(program));
    munmap(program, size);
  }

  std::vector<MemoryRange> all;
};

/// A symbol covers a whole variable, with all its members and rows.
Address end_of_static_variable(Address address) {
  Address end = 0;
  for (const MemoryRange& variable : instance<StaticVariables>().all) {
    if (address - variable.base < variable.bytes) end = std::max(end, variable.base + variable.bytes);
  }
  return end;
}

/// Nothing tells a local variable's size, but it lies within its function's frame.
Address end_of_frame(Address address) {
  if (address < address_of(__builtin_frame_address(0))) return 0;
  struct Search {
    Address address, end;
  } search{address, 0};
  // Frame pointers would not do, since libraries keep other values in that register.
  const auto visit = [](_Unwind_Context* frame, void* data) {
    Search& sought = *static_cast<Search*>(data);
    if (_Unwind_GetCFA(frame) <= sought.address) return _URC_NO_REASON;
    sought.end = _Unwind_GetCFA(frame);
    return _URC_NORMAL_STOP;
  };
  _Unwind_Backtrace(visit, &search);
  return search.end;
}

}  // namespace

std::optional<std::uint64_t> short_host_room(Address address, std::uint64_t needed) {
  const HostHeap heap;
  const Address end = address < heap.begin     ? end_of_static_variable(address)
                      : heap.contains(address) ? end_of_block(heap, address)
                                               : end_of_frame(address);
  return end != 0 && end - address < needed ? std::optional(end - address) : std::nullopt;
}

}  // namespace gridmark::client
