// Four ports read, and with WRITES also write, regions of their own: bursts of BEATS beats that start PITCH beats
// apart.
#include <ap_int.h>
#include <hls_burst_maxi.h>

using Beat = ap_uint<128>;
using Port = hls::burst_maxi<Beat>;
constexpr int kBursts = 32768 / BEATS;
constexpr int kAhead = 32;

static void stream(Port in, Port out, int& digest) {
  Beat seen = 0;
  for (int burst = 0; burst < kAhead; ++burst) in.read_request(burst * PITCH, BEATS);
  for (int beat = 0; beat < kBursts * BEATS; ++beat) {
#pragma HLS pipeline
    const int burst = beat / BEATS;
    const bool first = beat % BEATS == 0;
    if (first && burst + kAhead < kBursts) in.read_request((burst + kAhead) * PITCH, BEATS);
    seen ^= in.read();
    if (!WRITES) continue;
    if (first) out.write_request(burst * PITCH, BEATS);
    out.write(beat);
    if (first && burst >= kAhead) out.write_response();
  }
  for (int burst = 0; WRITES && burst < kAhead; ++burst) out.write_response();
  digest = seen;
}

void contended(Port in0, Port in1, Port in2, Port in3, Port out0, Port out1, Port out2, Port out3, int& seen0,
               int& seen1, int& seen2, int& seen3) {
#pragma HLS interface m_axi port = in0 bundle = hp0
#pragma HLS interface m_axi port = out0 bundle = hp0
#pragma HLS interface m_axi port = in1 bundle = hp1
#pragma HLS interface m_axi port = out1 bundle = hp1
#pragma HLS interface m_axi port = in2 bundle = hp2
#pragma HLS interface m_axi port = out2 bundle = hp2
#pragma HLS interface m_axi port = in3 bundle = hp3
#pragma HLS interface m_axi port = out3 bundle = hp3
#pragma HLS interface s_axilite port = seen0
#pragma HLS interface s_axilite port = seen1
#pragma HLS interface s_axilite port = seen2
#pragma HLS interface s_axilite port = seen3
#pragma HLS dataflow
  stream(in0, out0, seen0);
  stream(in1, out1, seen1);
  stream(in2, out2, seen2);
  stream(in3, out3, seen3);
}
