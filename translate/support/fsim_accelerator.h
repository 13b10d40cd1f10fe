// A kernel as a loosely timed TLM-2.0 module: registers on one socket, and memory on another.
#pragma once

#define FSIM_SYSTEMC
#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <systemc>
#include <type_traits>
#include <vector>

#include "fsim_arithmetic.h"
#include "fsim_bursts.h"

namespace fsim {

// Each access is a transaction.
template <typename T>
class Pointer {
 public:
  using Word = typename std::remove_const<T>::type;
  struct Place {
    Address at;

    operator Word() const {
      Word word;
      at.bus->read(at.start, &word, sizeof word);
      return word;
    }
    void operator=(Word word) const { at.bus->write(at.start, &word, sizeof word, ~uint64_t(0)); }
  };

  Pointer(Address memory) : memory_(memory) {}
  Place operator[](int64_t index) const { return {{memory_.bus, memory_.start + index * sizeof(T)}}; }

 private:
  Address memory_;
};

class Accelerator : public sc_core::sc_module, private Bus {
 public:
  // The control register, and its bits. Each argument has 8 bytes, and begins with its lowest.
  enum : uint64_t { kControl = 0, kFirstArgument = 0x10 };
  enum : uint8_t { kStart = 1, kDone = 2, kIdle = 4 };

  tlm_utils::simple_target_socket<Accelerator> registers{"registers"};
  tlm_utils::simple_initiator_socket<Accelerator> memory{"memory"};
  sc_core::sc_out<bool> done{"done"};  // from the end of a launch to the start of the next

 protected:
  Accelerator(const sc_core::sc_module_name& name, size_t arguments, double clock_ns)
      : sc_module(name), clock_(clock_ns, sc_core::SC_NS), registers_(kFirstArgument + 8 * arguments) {
    registers_[kControl] = kIdle;
    registers.register_b_transport(this, &Accelerator::access);
    sc_core::sc_spawn_options options;
    // The kernel's on-chip memories lie on this stack.
    options.set_stack_size(128 << 20);
    sc_core::sc_spawn([this] { serve(); }, "serve", &options);
  }

  // Runs the kernel, and returns the cycles that this takes.
  virtual double launch() = 0;

  template <typename T>
  T argument(uint64_t offset) const {
    T value;
    std::memcpy(&value, &registers_[offset], sizeof value);
    return value;
  }
  Address address(uint64_t offset) { return {this, argument<uint64_t>(offset)}; }

 private:
  // A launch lasts as long as predicted, or as long as the memory's answers take together if that is longer.
  void serve() {
    for (;;) {
      if (registers_[kControl] != kStart) wait(started_);
      done = false;
      waited_ = sc_core::SC_ZERO_TIME;
      const sc_core::sc_time start = sc_core::sc_time_stamp();
      const sc_core::sc_time predicted = clock_ * launch();
      const sc_core::sc_time end = std::max(start + predicted, sc_core::sc_time_stamp() + waited_);
      wait(end - sc_core::sc_time_stamp());
      registers_[kControl] = kDone | kIdle;
      done = true;
    }
  }

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const uint64_t offset = payload.get_address();
    const unsigned bytes = payload.get_data_length();
    unsigned char* data = payload.get_data_ptr();
    tlm::tlm_response_status status = tlm::TLM_OK_RESPONSE;
    if (bytes == 0 || offset >= registers_.size() || bytes > registers_.size() - offset) {
      status = tlm::TLM_ADDRESS_ERROR_RESPONSE;
    } else if (payload.get_byte_enable_ptr() != nullptr) {
      status = tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    } else if (payload.is_read()) {
      std::memcpy(data, &registers_[offset], bytes);
    } else if (payload.is_write() && registers_[kControl] == kStart) {
      status = tlm::TLM_GENERIC_ERROR_RESPONSE;
    } else if (payload.is_write() && offset >= kFirstArgument) {
      std::memcpy(&registers_[offset], data, bytes);
    } else if (payload.is_write() && offset == kControl && (data[0] & kStart) != 0) {
      registers_[kControl] = kStart;
      started_.notify(delay);
    }
    payload.set_response_status(status);
  }

  void read(uint64_t address, void* to, unsigned bytes) override {
    send(tlm::TLM_READ_COMMAND, address, to, bytes, nullptr);
  }
  void write(uint64_t address, const void* from, unsigned bytes, uint64_t mask) override {
    unsigned char enables[64];
    for (unsigned at = 0; at < bytes; ++at) enables[at] = mask >> at & 1 ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED;
    const bool is_whole = std::count(enables, enables + bytes, TLM_BYTE_DISABLED) == 0;
    send(tlm::TLM_WRITE_COMMAND, address, const_cast<void*>(from), bytes, is_whole ? nullptr : enables);
  }

  void send(tlm::tlm_command command, uint64_t address, void* data, unsigned bytes, unsigned char* enables) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(static_cast<unsigned char*>(data));
    payload.set_data_length(bytes);
    payload.set_streaming_width(bytes);
    payload.set_byte_enable_ptr(enables);
    payload.set_byte_enable_length(enables == nullptr ? 0 : bytes);
    memory->b_transport(payload, waited_);
    if (payload.is_response_error()) SC_REPORT_ERROR(name(), payload.get_response_string().c_str());
  }

  sc_core::sc_time clock_;
  sc_core::sc_time waited_;
  sc_core::sc_event started_;
  std::vector<unsigned char> registers_;
};

}  // namespace fsim
