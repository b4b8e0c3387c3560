// A copy of a struct takes its padding and unset members along. Only computing with one of those is a fault.
#include "scenario.cuh"

struct Item {
  char tag;
  int count;
  double weight;
  float spare;
};
__global__ void set_items(Item* items, bool all) {
  items[threadIdx.x].tag = 1, items[threadIdx.x].weight = 2;
  if (all) items[threadIdx.x].count = -1;
}
Item* items(bool all) {
  Item* made = unwritten<Item>(32);
  set_items<<<1, 32>>>(made, all);
  return made;
}
__global__ void reverse(const Item* in, Item* out) {
  __shared__ Item tile[32];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[31 - threadIdx.x];
}
Item* reversed(const Item* in) {
  Item* out = unwritten<Item>(32);
  reverse<<<1, 32>>>(in, out);
  return out;
}
__global__ void double_counts(const Item* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x].count; }
SCENARIO(padding_goes_through_a_tile) {
  int* out = unwritten(32);
  double_counts<<<1, 32>>>(reversed(items(true)), out);
  CHECK(at(out, 3) == -2);
}

__global__ void triple_counts(const Item* in, int* out) {
  out[threadIdx.x] = 3 * in[threadIdx.x].count;  // expect: uninitialized-read warning "by a copy"
}
SCENARIO(so_does_an_unset_member) { triple_counts<<<1, 32>>>(reversed(items(false)), unwritten(32)); }

__global__ void count_one_more(Item* in) {
  atomicAdd(&in[threadIdx.x].count, 1);  // expect: uninitialized-read warning "by a copy"
}
SCENARIO(an_atomic_needs_the_member) { count_one_more<<<1, 32>>>(reversed(items(false))); }

SCENARIO(the_member_is_set_after_the_copy) {
  Item* copies = reversed(items(false));
  set_items<<<1, 32>>>(copies, true);
  double_counts<<<1, 32>>>(copies, unwritten(32));
}

SCENARIO(a_later_copy_brings_the_member) {
  Item* copies = reversed(items(false));
  reverse<<<1, 32>>>(items(true), copies);
  double_counts<<<1, 32>>>(copies, unwritten(32));
}

__global__ void copy_items(const Item* in, Item* out) {
  out[threadIdx.x] = in[threadIdx.x];  // expect: uninitialized-read warning
}
SCENARIO(a_struct_with_no_value_at_all) { copy_items<<<1, 32>>>(unwritten<Item>(32), unwritten<Item>(32)); }

__global__ void all_copy_one(const Item* in, Item* out) {
  *out = *in;  // expect: race warning
}
SCENARIO(racing_copies_of_padding_store_the_same) { all_copy_one<<<1, 64>>>(items(false), unwritten<Item>(1)); }

// The padding at the end of a class with a constructor is not copied, so its last member is copied by itself.
struct Entry {
  __device__ Entry() {}
  double key, value;
  int unset;
};
__global__ void set_key(Entry* entries) { entries[0].key = 1; }
__global__ void assign_entry(Entry* entries) { entries[1] = entries[0]; }
SCENARIO(the_last_member_is_part_of_the_copy) {
  Entry* entries = unwritten<Entry>(2);
  set_key<<<1, 1>>>(entries);
  assign_entry<<<1, 1>>>(entries);
}

struct Bits {
  unsigned low : 3, high : 5;
};
__global__ void set_bits(Bits* bits, int value) { bits[threadIdx.x].low = value; }
SCENARIO(setting_a_bit_field_needs_no_other) { set_bits<<<1, 32>>>(unwritten<Bits>(32), 2); }

__global__ void raise_bits(Bits* bits) {
  bits[threadIdx.x].low += 1;  // expect -G: uninitialized-read warning
}
SCENARIO(raising_one_needs_its_value) { raise_bits<<<1, 32>>>(unwritten<Bits>(32)); }
