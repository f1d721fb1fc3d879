// challenge2(): the Fisher-Yates shuffle of W ones and T - W zeros, once after each `clear`.
// Step i settles b[i], so the bits leave in order.
module cross_shuffle #(
    parameter int T = 157,
    parameter int W = 82
) (
    input  logic        clk,
    input  logic        clear,
    input  logic        in_valid,
    output logic        in_ready,
    input  logic [63:0] in_data,
    input  logic        in_last,
    output logic        out_valid,
    output logic        out_seeded
);
  localparam int TW = $clog2(T);

  logic [63:0] revealed, queued;
  logic queued_valid, queued_ready, queued_last, finish;
  logic [TW-1:0] window, mask, candidate, left, round, swap_round, other;
  logic [3:0] width;
  logic valid, swapping, round_moved, other_moved, unused_idle;

  // The stream is valid only for the XOF of digest_chall2, which is part of the signature.
  cross_declassify #(.WIDTH(64)) challenge (.secret(in_valid ? in_data : '0), .revealed);

  assign candidate = window & mask;
  wire accepted = valid && !finish && candidate <= left;

  cross_fifo #(.WIDTH(65)) words (
      .clk, .clear, .in_valid, .in_ready, .in_data({in_last, revealed}),
      .out_valid(queued_valid), .out_ready(queued_ready), .out_data({queued_last, queued}));

  cross_bit_reader #(.WIDTH(TW)) bits (
      .clk, .clear, .in_valid(queued_valid), .in_ready(queued_ready), .in_data(queued),
      .in_last(queued_last), .in_skip(6'd0), .idle(unused_idle), .valid, .window, .take(valid),
      .take_bits(6'(width)), .finish);

  // The memories hold how b differs from its first value, so that clearing them initializes it.
  wire at_round = round_moved ^ (swap_round < TW'(W));
  wire at_other = other_moved ^ (other < TW'(W));
  wire moved = at_round ^ (other < TW'(W));

  cross_ram #(.WIDTH(1), .DEPTH(T)) for_round (
      .clk, .clear, .write(swapping), .write_address(other), .write_data(moved),
      .read_address(swap_round), .read_data(round_moved));
  cross_ram #(.WIDTH(1), .DEPTH(T)) for_other (
      .clk, .clear, .write(swapping), .write_address(other), .write_data(moved),
      .read_address(other), .read_data(other_moved));

  always_ff @(posedge clk) begin
    {swapping, finish} <= {accepted, accepted && left == 0};
    if (accepted) begin
      {swap_round, other} <= {round, round + candidate};
      {round, left} <= {round + 1'b1, left - 1'b1};
      if (left == (mask >> 1) + 1'b1 && width != 1) {mask, width} <= {mask >> 1, width - 1'b1};
    end
    {out_valid, out_seeded} <= {swapping, at_other};
    if (clear) begin
      {swapping, finish, swap_round, other, round, out_valid, out_seeded} <= '0;
      {left, mask, width} <= {TW'(T - 1), {TW{1'b1}}, 4'(TW)};
    end
  end
endmodule
