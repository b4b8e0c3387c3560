#include "judge/diagnose/shape.h"

namespace gridmark {

const char* advice_for(Symptom symptom) {
  switch (symptom) {
    case Symptom::none:
    case Symptom::everywhere:
    case Symptom::scattered: return nullptr;
    case Symptom::follows: return "this most likely follows from the other error of the same case: fix that one first";
    case Symptom::nothing_written:
      return "is a kernel launched, does any thread get past its guard, and does the result end up in this array?";
    case Symptom::grid_rounded_down:
      return "is the grid rounded down? What is left over after the whole tiles needs a block too, with a guard";
    case Symptom::grid_too_small:
      return "the grid stops whole tiles short: is it a fixed size? Work the number of blocks out from the array's "
             "extents";
    case Symptom::grid_swapped:
      return "the grid is short one way and has idle blocks the other: are its x and y swapped? Size each by the "
             "extent that the kernel indexes with it";
    case Symptom::halo_counted:
      return "each block updates two points fewer than it has threads, since its halo threads only load: count the "
             "blocks by the points that one updates";
    case Symptom::guard_too_tight:
      return "the grid reaches that far, so is a guard or a loop's bound too tight? Follow the thread that takes the "
             "last element: what is left over after the whole tiles must get through too";
    case Symptom::only_diagonal:
      return "follow a block that is off the diagonal: where does it get its row and its column from, and where does "
             "it store?";
    case Symptom::diagonal_unwritten:
      return "a tile on the diagonal is its own mirror image, but must still be transposed: look at the test that "
             "sends blocks away";
    case Symptom::partly_copied:
      return "look at the copy that brings the result here: its size is in bytes, and must cover the whole array";
    case Symptom::whole_numbers:
      return "look for a variable or a cast of an integer type, or a division of integers, on the way to the store";
    case Symptom::all_zero: return "follow one thread with `gridmark trace`, and see where its value is lost";
    case Symptom::one_step_only:
      return "each step must read what the one before it wrote: are the buffers swapped, and does the loop take every "
             "step?";
    case Symptom::head_unwritten:
      return "does the index or its guard start too late? Work out which element thread 0 of block 0 takes";
    case Symptom::gaps_unwritten:
      return "work out which thread should write the first of these elements: is it launched, does it get past its "
             "conditions, and does it compute that index?";
    case Symptom::border_changed:
      return "update only the interior, and give every buffer that you swap in the same border";
    case Symptom::beside_border:
      return "the border is not updated, but it is read as a neighbour: see what these points get for it, in every "
             "buffer and tile";
    case Symptom::on_seams:
      return "look at what the first and last threads of a block take from the next block's part, such as a halo";
    case Symptom::in_last_tiles:
      return "in a partial tile some threads lie outside the array: check what they load, and the guard of each load "
             "and store on its own";
    case Symptom::transposed:
      return "rows and columns are exchanged once too often or too seldom: an element lies at row * (length of a row) "
             "+ column";
    case Symptom::shifted:
      return "an index is off by one: compare the offsets in what is read with those in what is stored";
    case Symptom::scaled: return "look for a factor that is missing, or is applied twice";
    case Symptom::filtered:
      return "linear filtering blends neighbouring texels, whose centres lie at x + 0.5: a stencil wants each value as "
             "it is, so look at the filter mode";
    case Symptom::steps_behind:
      return "after swapping buffers, does the last step end in this array, for odd and even counts? Does the loop "
             "take every step?";
    case Symptom::steps_ahead:
      return "does the loop take one step too many, as with <= for <, or two at a time when the count is odd?";
    case Symptom::rounding:
      return "keep every value in the lab's own precision: look for a narrower type in a tile, a variable, a constant "
             "or an intrinsic";
    case Symptom::not_a_number:
      return "memory that nothing wrote reads as NaN here: look for a read of an output, of scratch or of an unfilled "
             "tile slot, a division by zero, or values that grow until they overflow";
  }
  return nullptr;
}

}  // namespace gridmark
