// syndrome(u) - a s mod P. Only a verifier loads s: after `clear` it is zero.
module cross_syndrome #(
    parameter int P = 127,
    parameter int N = 127,
    parameter int K = 76,
    parameter int LANES = 2,
    localparam int B = $clog2(P)
) (
    input  logic               clk,
    input  logic               clear,
    input  logic               load_v,
    input  logic [LANES*B-1:0] v_data,
    input  logic               load_s,
    input  logic [      B-1:0] s_data,
    input  logic               a_valid,  // one for each vector
    output logic               a_ready,
    input  logic [      B-1:0] a_data,
    input  logic               in_valid,
    output logic               in_ready,
    input  logic [LANES*B-1:0] in_data,
    output logic               out_valid,
    input  logic               out_ready,
    output logic [      B-1:0] out_data
);
  localparam int BEATS = (N + LANES - 1) / LANES, JW = $clog2(N - K);

  logic [7:0] beat;
  logic [JW-1:0] column;
  logic [B-1:0] head, tail, product, stored, reduced;
  logic head_room, head_valid, head_ready, tail_room, tail_valid, product_valid;
  logic [B-1:0] factor, key_element;
  logic [B:0] plain;
  logic [2*B-1:0] total;  // at most (P - 1) P + 2 (P - 1), which is below 2^(2B)
  logic [1:0] filled;

  wire push = in_valid && in_ready;
  wire advance = !out_valid || out_ready;
  wire combine = advance && a_valid && tail_valid && product_valid;
  wire last_column = column == JW'(N - K - 1);
  assign in_ready = head_room && tail_room;
  assign a_ready = combine && last_column;

  cross_slice #(.B(B), .LANES(LANES), .FROM(0), .TO(K)) first_k (
      .clk, .clear, .in_valid(push), .in_ready(head_room), .in_data, .in_beat(beat),
      .out_valid(head_valid), .out_ready(head_ready), .out_data(head));
  cross_slice #(.B(B), .LANES(LANES), .FROM(K), .TO(N)) rest (
      .clk, .clear, .in_valid(push), .in_ready(tail_room), .in_data, .in_beat(beat),
      .out_valid(tail_valid), .out_ready(combine), .out_data(tail));

  cross_matrix #(.Q(P), .ROWS(K), .COLUMNS(N - K), .LANES(LANES)) v (
      .clk, .clear, .load(load_v), .load_data(v_data),
      .in_valid(head_valid), .in_ready(head_ready), .in_data(head),
      .out_valid(product_valid), .out_ready(combine), .out_data(product));

  cross_ram #(.WIDTH(B), .DEPTH(N - K)) negated_s (
      .clk, .clear, .write(load_s), .write_address(column), .write_data(B'(P) - s_data),
      .read_address(column), .read_data(stored));

  cross_reduce #(.Q(P), .WIDTH(2 * B)) reduce (.value(total), .reduced);

  always_ff @(posedge clk) begin
    if (push) beat <= beat == 8'(BEATS - 1) ? '0 : beat + 1'b1;
    if (combine || load_s) column <= last_column ? '0 : column + 1'b1;
    if (advance) begin
      {factor, key_element, plain} <= {a_data, stored, (B + 1)'(product) + (B + 1)'(tail)};
      total <= (2 * B)'(factor) * (2 * B)'(key_element) + (2 * B)'(plain);
      out_data <= reduced;
      {out_valid, filled} <= {filled, combine};
    end
    if (clear) {beat, column, factor, key_element, plain, total, out_data, out_valid, filled} <= '0;
  end
endmodule
