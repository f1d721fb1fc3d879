// pack(): LANES elements in, words out. Each vector starts a new word, and is padded with zeros.
module cross_packer #(
    parameter int B = 7,  // bits of an element
    parameter int LENGTH = 127,
    parameter int LANES = 2
) (
    input  logic               clk,
    input  logic               clear,
    input  logic               in_valid,
    output logic               in_ready,
    input  logic [LANES*B-1:0] in_data,  // lanes past the vector's end are ignored
    output logic               out_valid,
    input  logic               out_ready,
    output logic [       63:0] out_data
);
  localparam int WIDTH = LANES * B, BEATS = (LENGTH + LANES - 1) / LANES;
  localparam int LAST_BITS = LENGTH * B - WIDTH * (BEATS - 1);

  logic [63:0] partial;
  logic [5:0] position;
  logic [7:0] beat;
  logic flushing, room;

  wire last_beat = beat == 8'(BEATS - 1);
  wire [WIDTH-1:0] piece = flushing ? '0 : last_beat ? WIDTH'(in_data[LAST_BITS-1:0]) : in_data;
  wire [64+WIDTH-1:0] joined = (64 + WIDTH)'(partial) | (64 + WIDTH)'(piece) << position;
  wire [6:0] reached = 7'(position) + (last_beat ? 7'(LAST_BITS) : 7'(WIDTH));
  assign in_ready = room && !flushing;

  always_ff @(posedge clk) begin
    if (in_valid && in_ready) begin
      partial <= reached[6] ? 64'(joined[64+:WIDTH]) : joined[63:0];
      position <= reached[5:0];
      beat <= last_beat ? '0 : beat + 1'b1;
      flushing <= last_beat && LENGTH * B % 64 != 0;
    end
    if (clear || flushing && room) {partial, position, beat, flushing} <= '0;
  end

  cross_fifo #(.WIDTH(64)) words (
      .clk, .clear, .in_valid(flushing || in_valid && reached[6]), .in_ready(room),
      .in_data(joined[63:0]), .out_valid, .out_ready, .out_data);
endmodule
