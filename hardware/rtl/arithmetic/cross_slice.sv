// Queues elements FROM to TO - 1 of each vector, and passes them on one at a time.
module cross_slice #(
    parameter int B = 7,
    parameter int LANES = 2,
    parameter int FROM = 0,
    parameter int TO = 76
) (
    input  logic               clk,
    input  logic               clear,
    input  logic               in_valid,
    output logic               in_ready,
    input  logic [LANES*B-1:0] in_data,
    input  logic [        7:0] in_beat,  // counted from the vector's start
    output logic               out_valid,
    input  logic               out_ready,
    output logic [      B-1:0] out_data
);
  logic [LANES*B-1:0] beat;
  logic [7:0] index;
  logic room;

  wire wanted = in_beat + 1'b1 > 8'(FROM / LANES) && in_beat <= 8'((TO - 1) / LANES);
  wire [7:0] lane = index % 8'(LANES);
  wire last = index == 8'(TO - 1);
  assign in_ready = room || !wanted;
  assign out_data = beat[B*lane+:B];

  cross_fifo #(.WIDTH(LANES * B)) beats (
      .clk, .clear, .in_valid(in_valid && wanted), .in_ready(room), .in_data, .out_valid,
      .out_ready(out_ready && (last || lane == 8'(LANES - 1))), .out_data(beat));

  always_ff @(posedge clk)
    if (clear || out_valid && out_ready) index <= clear || last ? 8'(FROM) : index + 1'b1;
endmodule
