// Reads a run of words as a little-endian bit string, which is zero past the run's last word.
module cross_bit_reader #(
    parameter int WIDTH = 14
) (
    input  logic             clk,
    input  logic             clear,
    input  logic             in_valid,
    output logic             in_ready,
    input  logic [     63:0] in_data,
    input  logic             in_last,
    input  logic [      5:0] in_skip,   // with a run's first word: bits to leave out
    output logic             idle,      // the next word starts a run
    output logic             valid,
    output logic [WIDTH-1:0] window,
    input  logic             take,      // only while valid
    input  logic [      5:0] take_bits,
    input  logic             finish     // drop the rest of the run
);
  logic [63:0] held;
  logic [5:0] position;
  logic held_last, reading, draining;

  wire [64+WIDTH-2:0] ahead = {held_last ? (WIDTH - 1)'(0) : in_data[WIDTH-2:0], held};
  wire [6:0] reached = 7'(position) + 7'(take_bits);
  wire crossing = take && reached[6] && !finish;

  assign window = ahead[7'(position)+:WIDTH];
  assign valid = reading && (held_last || in_valid);
  assign idle = !reading && !draining;
  assign in_ready = !reading || crossing && !held_last;

  always_ff @(posedge clk) begin
    if (take) position <= reached[5:0];
    if (in_valid && in_ready) {held, held_last} <= {in_data, in_last};
    if (in_valid && idle) {reading, position} <= {1'b1, in_skip};
    if (in_valid && draining) draining <= !in_last;
    if (finish) {reading, draining} <= {1'b0, !held_last};
    if (clear || crossing && held_last) held <= '0;
    if (clear) {held_last, position, reading, draining} <= '0;
  end
endmodule
