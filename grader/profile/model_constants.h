// The constants of the estimate that no data sheet gives. bench/estimate/fit_estimate fits them to measured times.
#pragma once

namespace gridmark {

/// Those that end in `_cycles` are in a multiprocessor's cycles.
struct ModelConstants {
  double dram_efficiency = 0.921;    ///< the share of the data sheet's rate that kernels reach
  double copy_efficiency = 0.874;    ///< and that copies and fills reach
  double read_stretch_bytes = 50;    ///< what it costs DRAM to start reading in a new place
  double write_stretch_bytes = 270;  ///< and writing

  /// These four are for an H100's L2, if each of its multiprocessors had an equal part of it.
  double l2_load_line_cycles = 1.73;
  double l2_store_line_cycles = 2.9;
  double l2_store_sector_cycles = 0.804;
  double l2_partial_sector_cycles = 0.792;
  double port_sector_cycles = 0.228;  ///< between one multiprocessor and L2
  double atomic_turn_cycles = 4.2;

  double tag_cycles = 0.33;  ///< for L1 to look up one cache line
  double texture_cycles = 10.1;
  double issue_overhead = 1.19;  ///< for the instructions that ptxas adds, and for slots that go unused

  double l2_latency_cycles = 427;
  double dram_latency_cycles = 260;   ///< on top of that
  double block_latency_cycles = 786;  ///< from one block's last instruction to its successor's first
  double block_start_cycles = 160;

  double overlap_power = 2.77;       ///< the parts' times combine as a norm with this power: 1 would add them up
  double overlap_per_block = 0.291;  ///< latency joins them with a power of 1, plus this for each resident block
};

}  // namespace gridmark
