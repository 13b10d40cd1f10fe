// The Kernel: what one thread does, as plain data. It is a tree of loops and ifs over SSA operations, and holds the
// full meaning of the code: both execution and hardware are made from it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/diagnostic.h"
#include "model/numeric.h"
#include "model/opencl.h"

namespace fsim {

using ValueId = int;  // into Kernel::ops
using ArrayId = int;  // into Kernel::arrays
using SiteId = int;   // a branch or an access whose outcomes the Profile records; copies of the code keep it

struct Position {
  int file = 0;  // into Kernel::files
  int line = 0;
  int column = 0;
};

struct Type {
  int bits = 0;
  bool is_float = false;

  [[nodiscard]] int bytes() const { return (bits + 7) / 8; }
  auto operator<=>(const Type&) const = default;
};
constexpr Type kBool{1};
constexpr Type kInt32{32};
constexpr Type kInt64{64};

// Every operation is total: integers wrap, a division by zero and a shift past the width give 0 (or the sign).
enum class Opcode : std::uint8_t {
  // Leaves, which are in no body. `literal` is the bits of a Constant, the index of a Parameter, or a dimension.
  Constant,
  Parameter,
  ThreadIndex,
  BlockIndex,
  BlockDim,
  GridDim,
  // Integers.
  Add,
  Sub,
  Mul,
  SDiv,
  UDiv,
  SRem,
  URem,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  Eq,
  Ne,
  SLt,
  SLe,
  ULt,
  ULe,
  Trunc,
  ZExt,
  SExt,
  Select,  // (condition, if true, if false)
  Bitcast,
  // Floating point. FCmp's `literal` has a bit for each outcome that makes it true: 1 ==, 2 >, 4 <, 8 unordered.
  FAdd,
  FSub,
  FMul,
  FDiv,
  FNeg,
  FCmp,
  FConvert,
  SIToFP,
  UIToFP,
  FPToSI,
  FPToUI,
  Call,     // the maths function `name`, spelt as C spells its double form; or ctlz, cttz, ctpop or bitreverse
  Load,     // (byte offset)
  Store,    // (byte offset, value)
  Copy,     // (offset in `array`, offset in `on_chip`, elements of `type`); `literal` is 1 if it writes `array`
  Carried,  // (first value, next value) of a loop's variable
  Result,   // a value after its loop: one operand for each exit
  // An hls::stream is a place in `array` that holds one word of `literal` bytes, with a queue behind it.
  Pop,    // (byte offset) moves the oldest word from the queue to the place
  Push,   // (byte offset) adds the word in the place to the queue
  Level,  // (byte offset) the words in the queue
  // The bursts of an off-chip array; `literal` is 1 for writing.
  Request,   // (byte offset, bytes)
  Beat,      // (bytes) the offset of the next word that was requested
  Response,  // waits until the oldest request has been written
  Assert,    // (condition) is checked by the run; `name` is the source's text
  // Only in Hardware.
  Invoke,  // runs module `literal`
  Latch,   // (value) writes a loop's variable
  Pick,    // (index, values...) a multiplexer
};

// The `literal` of a Mul that scales an index.
constexpr std::int64_t kStride = 1;

constexpr bool is_leaf(Opcode code) { return code <= Opcode::GridDim; }
constexpr bool is_pure(Opcode code) { return code <= Opcode::Call; }
constexpr bool is_integer(Opcode code) { return code >= Opcode::Add && code <= Opcode::Select; }
constexpr bool is_division(Opcode code) { return code >= Opcode::SDiv && code <= Opcode::URem; }
constexpr bool is_comparison(Opcode code) { return code >= Opcode::Eq && code <= Opcode::ULe; }
constexpr bool is_access(Opcode code) { return code >= Opcode::Load && code <= Opcode::Copy; }

constexpr bool has_effect(Opcode code) {
  return code == Opcode::Store || (code >= Opcode::Pop && code <= Opcode::Response);
}

struct Op {
  Opcode code = Opcode::Constant;
  Type type;  // of the result; for a Store or a Copy, of the data
  std::vector<ValueId> operands;
  std::int64_t literal = 0;  // integer constants are sign-extended, but a bool is 0 or 1
  ArrayId array = kNone;
  ArrayId on_chip = kNone;
  SiteId site = kNone;  // a Copy also owns the next site, for its length
  bool atomic = false;  // a Load and the next Store are one indivisible update
  bool is_volatile = false;
  std::string name;  // the function of a Call; otherwise the source's variable, if known
  Position position;

  [[nodiscard]] bool writes_array() const { return code == Opcode::Store || (code == Opcode::Copy && literal == 1); }
};

// A value that is defined under an If has no particular value for the threads that skipped it. Outside, it is used
// only by a Select or an And whose first operand rules those threads out.
struct Node {
  enum class Kind : std::uint8_t {
    Op,
    If,
    Loop,     // repeats its body until every thread has taken an Exit
    Exit,     // leaves the innermost loop if `value` is true
    Barrier,  // __syncthreads
    Fence,    // orders the threads that reach it, which need not be all: __syncwarp, volatile, task boundaries
    Task,     // an FCUDA region, or the body of a call in HLS code
  };
  Kind kind = Kind::Op;
  ValueId value = kNone;  // the operation, or the condition; for a Fence, the lanes of a warp, if it names them
  int index = kNone;      // into Kernel::loops, Fcuda::tasks or Hls::calls; for an Exit, its number within the loop
  SiteId site = kNone;
  Position position;
  std::vector<Node> body;
  bool otherwise = false;  // an If that is never taken together with the If before it, or those that that one excludes
};
using Nodes = std::vector<Node>;

struct Loop {
  static constexpr int kFully = -1;
  std::string label;
  Position position;
  int unroll = 1;  // from `#pragma unroll`: a factor or kFully
  std::vector<ValueId> carried;
  std::vector<ValueId> results;
  bool copies = false;  // it stands for a memcpy, a memset or an initialiser
};

struct Scalar {
  enum class Kind : std::uint8_t { Signed, Unsigned, Float, Bool };
  Kind kind = Kind::Unsigned;
  int bytes = 1;
  int offset = 0;  // within its element
  int bits = 0;    // of an ap_int or an ap_fixed; otherwise 0
  int fraction_bits = 0;
};

// One element of an array: a scalar, or the scalars of a struct in order.
struct Element {
  int bytes = 1;
  std::vector<Scalar> fields;
};

// What an HLS tool makes one memory of: a whole element, or one field of a struct.
struct Member {
  std::string name;  // empty, or `.field`
  std::int64_t offset = 0;
  std::vector<std::int64_t> dims;  // within the element
  int word_bytes = 1;
  int word_bits = 8;
  std::optional<int> stream_depth;  // of an hls::stream; 0 if its type does not say
};

enum class Space : std::uint8_t { Global, Shared, Constant, Private };

struct Array {
  // What the source does not declare.
  enum class Role : std::uint8_t {
    Declared,
    Heap,      // all of device memory, for a pointer that is read from memory; an offset is an address
    Log,       // the records that printf leaves for the host
    Exchange,  // through which a shuffle or a vote passes values between threads
  };
  std::string name;
  Space space = Space::Global;
  Element element;
  std::vector<std::int64_t> dims;  // empty if the launch sets the size: a pointer, or dynamic shared memory
  std::vector<std::uint8_t> initial;
  bool settable = false;  // `args` may name it
  int port_id = kNone;    // from PORTMERGE
  Position position;
  std::vector<Member> members;         // in the order of their offsets
  std::vector<std::int64_t> row_dims;  // of what a pointer points to
  Role role = Role::Declared;
  int threads_per_word = 0;  // of an Exchange, whose size follows from the block's
  ArrayId alias = kNone;     // the first array that lies in the same buffer, if that is another

  [[nodiscard]] std::int64_t declared_bytes() const;
  // An hls::stream argument. Its buffer holds the words that flow through it.
  [[nodiscard]] bool is_stream_port() const { return settable && members.size() == 1 && members[0].stream_depth; }
  // The index of the member that holds this byte.
  [[nodiscard]] int member_at(std::int64_t offset) const;
  // Such as `links[3].data`.
  [[nodiscard]] std::string name_at(std::int64_t offset) const;
};

struct Parameter {
  std::string name;  // `a.b` for a field of a struct
  Scalar scalar;
  Position position;
};

using Dim3 = std::array<std::int64_t, 3>;
constexpr std::int64_t volume(const Dim3& dims) { return dims[0] * dims[1] * dims[2]; }

// What the FCUDA pragmas of a kernel say.
struct Fcuda {
  struct Task {
    std::string name;
    bool transfer = false;
    int unroll = 1;
    int partition = 1;
    std::vector<std::string> split_arrays;
    Position position;
  };
  // The grid runs once for each chunk of `source`, which is first copied into `local`.
  struct Stream {
    std::string name;
    ArrayId source = kNone;
    ArrayId local = kNone;
    ValueId chunk = kNone;  // elements; like `total`, the same in every block
    ValueId total = kNone;
    Position position;
  };
  int rank = 0;  // dimensions that GRID names; 0 without GRID
  Dim3 block{1, 1, 1};
  Position position;
  int cores = 1;
  int slots = 1;
  bool ping_pong = false;
  std::vector<Task> tasks;
  std::optional<Stream> stream;
};

// A `#pragma HLS`. Its name and its keys are in lower case; a bare word is a key whose value is "true".
struct Directive {
  std::string name;
  std::map<std::string, std::string> words;
  std::map<std::string, std::int64_t> numbers;
  ArrayId array = kNone;    // that `variable` names
  std::int64_t offset = 0;  // of the member that it names
  int rank = 0;             // if it names a pointer: the dimensions that its type has
  int loop = kNone;         // the innermost around it in its function
  int call = 0;
  Position position;

  [[nodiscard]] std::string word(const std::string& key) const;
  [[nodiscard]] bool flag(const std::string& key) const;
  [[nodiscard]] std::optional<std::int64_t> number(const std::string& key) const;
  // Which of the choices, which are separated by spaces, it gives for `key` or as a bare word.
  [[nodiscard]] std::optional<int> choice(const std::string& key, const char* choices) const;
};

// What HLS C++ has beyond the code. Every call has its own copy of the function's body.
struct Hls {
  struct Call {
    std::string function;  // empty for the code that initialises variables, which is not hardware
    Position position;
  };
  std::vector<Call> calls;  // the first is the top function
  std::vector<Directive> directives;
};

struct Kernel {
  std::string name;
  Position position;
  std::vector<std::string> files;
  std::vector<Parameter> parameters;  // the scalars; a pointer is an Array
  std::vector<Array> arrays;
  std::vector<Op> ops;
  std::vector<Loop> loops;
  Nodes body;
  int sites = 0;
  Fcuda fcuda;
  Hls hls;  // a single-work-item OpenCL kernel is built as HLS code is
  std::optional<OpenCl> opencl;

  [[nodiscard]] bool is_hls() const { return !hls.calls.empty(); }

  [[nodiscard]] bool is_fcuda() const { return !fcuda.tasks.empty(); }
  // Equal for arrays that may overlap.
  [[nodiscard]] ArrayId buffer_of(ArrayId array) const {
    return arrays[array].alias == kNone ? array : arrays[array].alias;
  }
  [[nodiscard]] Location locate(const Position& at) const;
  // The label, or `file.cu:42`.
  [[nodiscard]] std::string loop_name(const Loop& loop) const;
  [[nodiscard]] std::optional<std::int64_t> constant(ValueId value) const;
};

// Visits a node and all below it, in program order.
template <typename Visit>
void walk(const Node& node, const Visit& visit) {
  visit(node);
  for (const Node& child : node.body) walk(child, visit);
}

template <typename Visit>
void walk(const Nodes& nodes, const Visit& visit) {
  for (const Node& node : nodes) walk(node, visit);
}

// Whether the node is, or holds, one of this kind.
bool contains(const Node& node, Node::Kind kind);
// Whether the node is, or holds, a point that all threads must reach before any goes on.
bool contains_cut(const Node& node);
// Whether the node is, or holds, an Exit from the loop around it.
bool leaves_loop(const Node& node);

}  // namespace fsim
