// Undoes pack(): words in, LANES elements out. Each vector starts a new word.
module cross_unpacker #(
    parameter int Q = 127,
    parameter int LENGTH = 127,
    parameter int LANES = 2,
    localparam int B = $clog2(Q)
) (
    input  logic               clk,
    input  logic               clear,
    input  logic               in_valid,
    output logic               in_ready,
    input  logic [       63:0] in_data,
    output logic               out_valid,
    input  logic               out_ready,
    output logic [LANES*B-1:0] out_data,
    output logic               malformed  // from the first padding bit or element of Q or more
);
  localparam int WORDS = (LENGTH * B + 63) / 64, BEATS = (LENGTH + LANES - 1) / LANES;
  localparam int LAST_BITS = LENGTH * B - 64 * (WORDS - 1);

  logic [4:0] word;
  logic [7:0] beat;
  logic [63:0] queued;
  logic [LANES*B-1:0] window;
  logic queued_valid, queued_ready, queued_last, valid, unused_idle;

  wire last_word = word == 5'(WORDS - 1);
  wire last_beat = beat == 8'(BEATS - 1);
  wire take = valid && (!out_valid || out_ready);

  cross_fifo #(.WIDTH(65)) words (
      .clk, .clear, .in_valid, .in_ready, .in_data({last_word, in_data}),
      .out_valid(queued_valid), .out_ready(queued_ready), .out_data({queued_last, queued}));

  cross_bit_reader #(.WIDTH(LANES * B)) bits (
      .clk, .clear, .in_valid(queued_valid), .in_ready(queued_ready), .in_data(queued),
      .in_last(queued_last), .in_skip(6'd0), .idle(unused_idle), .valid, .window, .take,
      .take_bits(6'(LANES * B)), .finish(take && last_beat));

  always_ff @(posedge clk) begin
    if (in_valid && in_ready) word <= last_word ? '0 : word + 1'b1;
    if (out_ready) out_valid <= 1'b0;
    if (take) {out_valid, out_data, beat} <= {1'b1, window, last_beat ? 8'd0 : beat + 1'b1};

    if (queued_valid && queued_last && queued >> LAST_BITS != 0) malformed <= 1'b1;
    for (int i = 0; i < LANES; i++) if (out_data[B*i+:B] >= B'(Q)) malformed <= 1'b1;
    if (clear) {word, beat, out_valid, out_data, malformed} <= '0;
  end
endmodule
