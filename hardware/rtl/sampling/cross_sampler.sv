// sample(): keeps the candidates below Q, LANES at a time. A run of words holds one budget, and
// its kind says what to draw from it. No beat spans two rows.
module cross_sampler #(
    parameter int Q = 127,
    parameter int LANES = 2,
    parameter int LENGTH = 127,     // SAMPLE_VECTOR: one row
    parameter int VECTOR_SKIP = 0,  // bits of the first word that belong to the previous budget
    parameter int ROWS = 76,        // SAMPLE_MATRIX
    parameter int COLUMNS = 51,
    parameter int MATRIX_SKIP = 0,
    parameter int ROUNDS = 157,     // SAMPLE_CHALL1: rows of one element, below Q - 1
    localparam int B = $clog2(Q)
) (
    input  logic               clk,
    input  logic               clear,
    input  logic               in_valid,
    output logic               in_ready,
    input  logic [       63:0] in_data,
    input  logic               in_last,
    input  logic [        1:0] in_kind,
    output logic               out_valid,
    input  logic               out_ready,
    output logic [LANES*B-1:0] out_data,
    output logic [        1:0] out_kind,
    output logic               idle
);
  `include "cross_codes.svh"

  // Enough to take a beat of candidates without asking whether a beat leaves in the same cycle.
  localparam int SLOTS = 3 * LANES - 1, CW = $clog2(SLOTS + 1);

  logic [63:0] queued;
  logic [1:0] queued_kind;
  logic queued_valid, queued_ready, queued_last, between_runs, valid;
  logic [LANES*B-1:0] window, candidates;
  logic [LANES-1:0] below, keep;
  logic [SLOTS*B-1:0] kept, next_kept;
  logic [CW-1:0] count, next_count;
  logic [9:0] rows_left;
  logic [7:0] columns_left;
  logic drawn;

  function automatic logic [7:0] columns_of(input logic [1:0] kind);
    columns_of = kind == SAMPLE_VECTOR ? 8'(LENGTH) : kind == SAMPLE_MATRIX ? 8'(COLUMNS) : 8'd1;
  endfunction

  wire row_ends = columns_left <= 8'(LANES);
  wire [CW-1:0] needed = row_ends ? CW'(columns_left) : CW'(LANES);
  wire pop = out_valid && out_ready;
  wire finish = pop && row_ends && rows_left == 1;
  wire push = drawn && count <= CW'(SLOTS - LANES);
  wire take = valid && (!drawn || push);

  assign out_valid = count != 0 && count >= needed;
  assign out_data = kept[LANES*B-1:0];
  assign idle = between_runs && !queued_valid;

  cross_fifo #(.WIDTH(67)) words (
      .clk, .clear, .in_valid, .in_ready, .in_data({in_kind, in_last, in_data}),
      .out_valid(queued_valid), .out_ready(queued_ready),
      .out_data({queued_kind, queued_last, queued}));

  cross_bit_reader #(.WIDTH(LANES * B)) bits (
      .clk, .clear, .in_valid(queued_valid), .in_ready(queued_ready), .in_data(queued),
      .in_last(queued_last),
      .in_skip(queued_kind == SAMPLE_VECTOR ? 6'(VECTOR_SKIP)
             : queued_kind == SAMPLE_MATRIX ? 6'(MATRIX_SKIP) : 6'd0),
      .idle(between_runs), .valid, .window, .take, .take_bits(6'(LANES * B)), .finish);

  for (genvar i = 0; i < LANES; i++) begin : g_lane
    assign below[i] = candidates[B*i+:B] < (out_kind == SAMPLE_CHALL1 ? B'(Q - 1) : B'(Q));
  end
  // Candidates are independent, so which were discarded says nothing about those kept.
  cross_declassify #(.WIDTH(LANES)) rejections (.secret(below), .revealed(keep));

  always_comb begin
    next_kept  = kept;
    next_count = count;
    for (int n = 1; n <= LANES; n++)
      if (pop && needed == CW'(n)) {next_kept, next_count} = {kept >> B * n, count - CW'(n)};
    for (int i = 0; i < LANES; i++) begin
      for (int slot = 0; slot < SLOTS; slot++)
        if (next_count == CW'(slot)) next_kept[B*slot+:B] = candidates[B*i+:B];
      next_count = next_count + CW'(push && keep[i]);
    end
  end

  always_ff @(posedge clk) begin
    {kept, count} <= {next_kept, next_count};
    if (push) drawn <= 1'b0;
    if (take) {drawn, candidates} <= {1'b1, window};
    if (pop) columns_left <= row_ends ? columns_of(out_kind) : columns_left - 8'(LANES);
    if (pop && row_ends) rows_left <= rows_left - 1'b1;
    if (between_runs && queued_valid) begin
      out_kind <= queued_kind;
      columns_left <= columns_of(queued_kind);
      rows_left <= queued_kind == SAMPLE_VECTOR ? 10'd1
                 : queued_kind == SAMPLE_MATRIX ? 10'(ROWS) : 10'(ROUNDS);
    end
    if (clear || finish) {count, drawn} <= '0;
    if (clear) {kept, candidates, out_kind, rows_left, columns_left} <= '0;
  end
endmodule
