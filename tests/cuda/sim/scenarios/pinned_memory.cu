// What the host may do with pinned memory while a copy is pending.
#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

#include "scenario.cuh"

static int* pinned(int count) {
  int* memory;
  cudaMallocHost(&memory, count * sizeof(int));
  for (int i = 0; i < count; ++i) memory[i] = i;
  return memory;
}

static cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

static void start_copy(void* to, const void* from, int count, cudaStream_t stream = nullptr) {
  cudaMemcpyAsync(to, from, count * sizeof(int), cudaMemcpyDefault, stream);
}

SCENARIO(a_source_is_overwritten) {
  int *host = pinned(8), *device = unwritten(8);
  cudaMemcpyAsync(device, host, 32, cudaMemcpyHostToDevice);  // expect: race
  ++host[7];                                                  // expect: race "the host writes"
  cudaDeviceSynchronize();
}

SCENARIO(a_source_is_changed_and_changed_back) {
  int* host = pinned(8);
  start_copy(unwritten(8), host, 8);
  host[3] = 0;  // expect: race
  host[3] = 3;
}

SCENARIO(a_source_is_given_the_value_that_it_has) {
  int *host = pinned(1), *device = unwritten(1);
  for (int i = 0; i < 3; ++i) {
    *host = 5;  // expect: race warning "the same either way"
    start_copy(device, host, 1);
  }
}

SCENARIO(a_source_is_changed_by_the_c_library) {
  int* host = pinned(8);
  cudaMemcpyAsync(unwritten(8), host, 32, cudaMemcpyHostToDevice);  // expect: race "changes the pinned source"
  std::snprintf(reinterpret_cast<char*>(host), 2, "%d", host[7]);
  cudaDeviceSynchronize();
}

SCENARIO(a_source_is_read_and_its_neighbours_are_written) {
  int *host = pinned(8), *device = unwritten(4);
  start_copy(device, host + 2, 4);
  host[1] = host[2];
  host[6] = host[5];
  CHECK(at(device, 3) == 5 && host[6] == 5);
}

SCENARIO(a_target_is_read_though_it_holds_the_right_value) {
  int* host = pinned(8);
  start_copy(host, counting(8), 8);
  CHECK(host[7] == 7);  // expect: race "the host reads"
}

SCENARIO(a_target_is_written) {
  float4* host;
  cudaHostAlloc(&host, sizeof *host, cudaHostAllocDefault);
  start_copy(host, counting(4), 4);
  host->w = 1;  // expect: race "the host writes"
}

SCENARIO(targets_are_touched_through_libraries) {
  int *host = pinned(32), *device = counting(8), copy[8] = {};
  for (int part = 0; part < 4; ++part) start_copy(host + 8 * part, device, 8);
  std::memcpy(copy, host, sizeof copy);                // expect: race
  const std::vector<int> values(host + 8, host + 16);  // expect: race
  std::memset(host + 16, 0, 32);                       // expect: race
  CHECK(std::equal(copy, copy + 8, host + 24));        // expect: race
}

static int compare_ints(const void* a, const void* b) {
  return *static_cast<const int*>(a) - *static_cast<const int*>(b);  // expect: race
}
SCENARIO(targets_are_touched_through_algorithms) {
  int *host = pinned(16), *device = counting(8), copy[8] = {};
  for (int part = 0; part < 2; ++part) start_copy(host + 8 * part, device, 8);
  std::copy(host, host + 8, copy);  // expect: race
  std::qsort(host + 8, 8, sizeof(int), compare_ints);
}

SCENARIO(targets_are_printed_and_compared) {
  int *host = pinned(3), *device = counting(2, '\n'), other = 0;
  for (int part = 0; part < 3; ++part) start_copy(host + part, device + 1, 1);
  volatile size_t one = 1;
  std::fwrite(host, one, 1, stdout);                      // expect: race
  std::printf(" %s", reinterpret_cast<char*>(host + 1));  // expect: race
  CHECK(bcmp(host + 2, &other, one) != 0);                // expect: race
}

SCENARIO(a_target_is_changed_by_the_c_library) {
  int* host = pinned(8);
  cudaMemcpyAsync(host, counting(8), 32, cudaMemcpyDeviceToHost);  // expect: race "changes the pinned target"
  std::sscanf("5", "%d", host + 5);
  cudaDeviceSynchronize();
}

struct Five {
  int values[5];
};
static Five five_ones() { return {{1, 1, 1, 1, 1}}; }
static int last_of(Five five) { return five.values[4]; }

SCENARIO(a_struct_is_returned_into_a_target) {
  void* host = pinned(5);
  cudaMemcpyAsync(host, counting(5), sizeof(Five), cudaMemcpyDeviceToHost);  // expect: race
  new (host) Five(five_ones());
}

SCENARIO(a_read_that_no_hook_sees_gets_the_values_only_after_the_wait) {
  int *host = pinned(5), *device = counting(5);
  start_copy(host, device, 5);
  CHECK(last_of(*reinterpret_cast<Five*>(host)) != 4);
  cudaDeviceSynchronize();
  CHECK(last_of(*reinterpret_cast<Five*>(host)) == 4);
}

SCENARIO(targets_overlap_on_one_stream) {
  int *host = pinned(6), *first = counting(4, 10), *second = counting(4, 100), *device = unwritten(6);
  start_copy(host, first, 4);
  start_copy(host + 2, second, 4);
  start_copy(device, host + 1, 3);
  CHECK(at(device, 0) == 10 && at(device, 2) == 100 && host[1] == 10 && host[2] == 0 && host[5] == 300);
}

SCENARIO(every_kind_of_wait) {
  int *host = pinned(1), *device = counting(8);
  const cudaStream_t stream = new_stream();
  cudaEvent_t event;
  cudaEventCreate(&event);
  for (int kind = 0; kind < 8; ++kind) {
    int *spare = unwritten(1), *spare_pinned = pinned(1), plain = 0;
    start_copy(host, device + kind, 1, stream);
    cudaEventRecord(event, stream);
    if (kind == 0) cudaDeviceSynchronize();
    if (kind == 1) cudaStreamSynchronize(stream);
    if (kind == 2) cudaEventSynchronize(event);
    while (kind == 3 && cudaEventQuery(event) != cudaSuccess) continue;
    if (kind == 4) cudaMemcpy(spare, &plain, sizeof plain, cudaMemcpyHostToDevice);
    if (kind == 5) start_copy(&plain, device, 1, stream);
    if (kind == 6) cudaFree(spare);
    if (kind == 7) cudaFreeHost(spare_pinned);
    CHECK(*host == kind);
  }
}

SCENARIO(waits_that_do_not_cover_the_copy) {
  int *host = pinned(1), *device = counting(2);
  const cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  cudaEvent_t before;
  cudaEventCreate(&before);
  cudaEventRecord(before, stream);
  start_copy(host, device, 1, stream);
  cudaEventSynchronize(before);
  cudaStreamSynchronize(new_stream());
  at(device, 1);
  cudaStreamDestroy(stream);
  CHECK(*host == 0);  // expect: race
}

SCENARIO(a_query_whose_answer_is_ignored) {
  int* host = pinned(1);
  start_copy(host, zeros(1), 1);
  cudaStreamQuery(nullptr);
  CHECK(*host == 0);  // expect: race
}

SCENARIO(a_query_of_an_idle_stream_succeeds_at_once) {
  int* host = pinned(1);
  const cudaStream_t busy = new_stream();
  start_copy(host, zeros(1), 1, busy);
  CHECK(cudaStreamQuery(new_stream()) == cudaSuccess);
  while (cudaStreamQuery(busy) == cudaErrorNotReady) continue;
  CHECK(*host == 0 && cudaGetLastError() == cudaSuccess);
}

SCENARIO(two_buffers_in_turn) {
  int *host = pinned(2), *device = unwritten(6);
  cudaEvent_t read[2];
  for (cudaEvent_t& event : read) cudaEventCreate(&event);
  for (int i = 0; i < 6; ++i) {
    cudaEventSynchronize(read[i % 2]);
    host[i % 2] = 10 * i;
    start_copy(device + i, host + i % 2, 1);
    cudaEventRecord(read[i % 2]);
  }
  CHECK(at(device, 4) == 40);
}

SCENARIO(the_gaps_between_rows_are_free) {
  int* host = pinned(12);
  cudaMemcpy2DAsync(host, 16, counting(6), 8, 8, 3, cudaMemcpyDeviceToHost);
  host[2] = host[7];
  host[6] = host[10];
  CHECK(host[9] == 5);  // expect: race
}

SCENARIO(down_and_up_again_on_one_stream) {
  int *host = pinned(4), *first = counting(4, 3), *second = unwritten(4);
  for (int i = 0; i < 3; ++i) {
    start_copy(second, host, 4);
    start_copy(host, first, 4);
  }
  CHECK(at(second, 3) == 9 && host[3] == 9);
}

SCENARIO(down_and_up_again_on_two) {
  int *host = pinned(4), *first = counting(4, 3), *second = unwritten(4);
  cudaMemcpyAsync(host, first, 16, cudaMemcpyDeviceToHost, new_stream());
  cudaMemcpyAsync(second, host, 16, cudaMemcpyHostToDevice, new_stream());  // expect: race "streams"
}

SCENARIO(two_streams_upload_one_source) {
  int *host = pinned(4), *first = unwritten(4), *second = unwritten(4);
  start_copy(first, host, 4, new_stream());
  start_copy(second, host, 4, new_stream());
  cudaFreeHost(host);
  CHECK(at(first, 3) == at(second, 3));
}

SCENARIO(a_copy_within_the_host_waits_for_its_stream) {
  int *host = pinned(2), *device = counting(2, 7);
  start_copy(host, device + 1, 1);
  start_copy(host + 1, host, 1);
  CHECK(host[1] == 7);
}

SCENARIO(pageable_memory_is_staged_at_the_call) {
  int value = 1, *device = unwritten(1);
  start_copy(device, &value, 1);
  value = 2;
  start_copy(&value, device, 1);
  CHECK(value == 1);
}

SCENARIO(a_registered_variable_is_read) {
  int value = 0;
  cudaHostRegister(&value, sizeof value, cudaHostRegisterDefault);
  start_copy(&value, zeros(1), 1);
  CHECK(value == 0);  // expect: race
  cudaHostUnregister(&value);
}

SCENARIO(registered_memory_is_freed) {
  int* values = new int[8]();
  cudaHostRegister(values, 32, cudaHostRegisterDefault);
  start_copy(unwritten(8), values, 8);
  delete[] values;  // expect: race "the host frees"
}

SCENARIO(registered_memory_is_unregistered_first) {
  int* device = unwritten(8);
  {
    std::vector<int> values(8, 3);
    cudaHostRegister(values.data(), 32, cudaHostRegisterDefault);
    start_copy(device, values.data(), 8);
    cudaHostUnregister(values.data());
  }
  CHECK(at(device, 7) == 3);
}

SCENARIO(a_fill_of_pinned_memory_follows_its_stream) {
  int* host = pinned(8);
  cudaStream_t stream = new_stream();
  start_copy(host, zeros(8), 8, stream);
  CHECK(cudaMemsetAsync(host, 1, 28, stream) == cudaSuccess);
  cudaStreamSynchronize(stream);
  CHECK(host[6] == 0x01010101 && host[7] == 0);
}

SCENARIO(but_not_another_stream) {
  int* host = pinned(8);
  start_copy(host, zeros(8), 8, new_stream());
  cudaMemsetAsync(host, 1, 28, new_stream());  // expect: race
}

SCENARIO(an_elapsed_time_shows_that_a_copy_has_ended) {
  int* host = pinned(8);
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  start_copy(host, zeros(8), 8);
  cudaEventRecord(end);
  float milliseconds;
  while (cudaEventElapsedTime(&milliseconds, start, end) == cudaErrorNotReady) continue;
  CHECK(host[7] == 0);
}

SCENARIO(many_copies_are_pending_at_once) {
  constexpr int kCount = 4000;
  int *host = pinned(kCount), *device = unwritten(kCount);
  for (int i = kCount - 1; i >= 0; --i) {
    host[i] = -i;
    start_copy(device + i, host + i, 1);
  }
  host[kCount / 2] = 1;  // expect: race
}

SCENARIO(atomics_still_work_in_checked_host_code) {
  std::atomic<long> count{5};
  long expected = 0;
  CHECK(count++ == 5 && !count.compare_exchange_strong(expected, 1) && expected == 6);
  CHECK(count.compare_exchange_strong(expected, 12) && count.fetch_and(6) == 12 && count == 4);
  const auto shared = std::make_shared<int>(), second = shared;
  CHECK(shared.use_count() == 2);
}
