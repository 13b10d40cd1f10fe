// The least platform around an Accelerator, for its test bench: a memory, and a host that starts one launch.
#pragma once

#include "fsim_accelerator.h"
#include "fsim_bench.h"

namespace fsim {

class Platform : public sc_core::sc_module {
 public:
  Platform(const sc_core::sc_module_name& name, Accelerator& accelerator) : sc_module(name) {
    host_.bind(accelerator.registers);
    accelerator.memory.bind(memory_);
    accelerator.done.bind(done_);
    memory_.register_b_transport(this, &Platform::access);
  }

  // Gives the buffer a range of addresses, and returns that of one of its bytes.
  uint64_t address(Buffer& buffer, size_t byte) {
    const uint64_t index = std::find(buffers_.begin(), buffers_.end(), &buffer) - buffers_.begin();
    if (index == buffers_.size()) buffers_.push_back(&buffer);
    return (index << kRangeBits) + Buffer::kMargin + byte;
  }

  template <typename T>
  void set(uint64_t offset, T value) {
    writes_.emplace_back(offset, 0);
    std::memcpy(&writes_.back().second, &value, sizeof value);
  }

  // Returns whether the launch came to its end.
  bool run() {
    set<uint8_t>(Accelerator::kControl, Accelerator::kStart);
    sc_core::sc_spawn([this] {
      for (auto& write : writes_) {
        tlm::tlm_generic_payload payload;
        sc_core::sc_time delay;
        payload.set_write();
        payload.set_address(write.first);
        payload.set_data_ptr(reinterpret_cast<unsigned char*>(&write.second));
        payload.set_data_length(sizeof write.second);
        host_->b_transport(payload, delay);
      }
    });
    sc_core::sc_start();
    std::printf("done after %.0f ns\n", sc_core::sc_time_stamp().to_seconds() * 1e9);
    return done_.read();
  }

 private:
  static constexpr int kRangeBits = 40;

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time&) {
    const uint64_t index = payload.get_address() >> kRangeBits;
    const uint64_t offset = payload.get_address() - (index << kRangeBits);
    const bool exists = index < buffers_.size() && offset + payload.get_data_length() <= buffers_[index]->all().size();
    payload.set_response_status(exists ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
    const unsigned char* enables = payload.get_byte_enable_ptr();
    for (unsigned at = 0; exists && at < payload.get_data_length(); ++at) {
      char& byte = buffers_[index]->all()[offset + at];
      if (payload.is_read()) payload.get_data_ptr()[at] = byte;
      if (payload.is_write() && (enables == nullptr || enables[at] != 0)) byte = payload.get_data_ptr()[at];
    }
  }

  tlm_utils::simple_initiator_socket<Platform> host_{"host"};
  tlm_utils::simple_target_socket<Platform> memory_{"memory"};
  sc_core::sc_signal<bool> done_{"done"};
  std::vector<Buffer*> buffers_;
  std::vector<std::pair<uint64_t, uint64_t>> writes_;  // to the registers
};

}  // namespace fsim
