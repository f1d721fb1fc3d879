// Joins pieces of up to 8 bytes into a packet whose beats are all full but the last.
module cross_packet_writer (
    input  logic        clk,
    input  logic        clear,
    input  logic        in_valid,
    output logic        in_ready,
    input  logic [63:0] in_data,  // zero beyond in_bytes
    input  logic [ 3:0] in_bytes,
    input  logic        in_last,
    output logic        out_valid,
    input  logic        out_ready,
    output logic [63:0] out_data,
    output logic [ 3:0] out_bytes,
    output logic        out_last,
    output logic        idle
);
  logic [55:0] spare, next_spare;
  logic [2:0] count, next_count;
  logic [63:0] word;
  logic full, flushing, room;

  cross_byte_joiner joiner (
      .spare, .count, .data(in_data), .bytes(in_bytes), .word, .full, .next_spare, .next_count);

  wire ends_evenly = in_last && full && next_count == 0;
  assign in_ready = room && !flushing;
  assign idle = !flushing && !out_valid;

  always_ff @(posedge clk) begin
    if (in_valid && in_ready)
      {spare, count, flushing} <= {next_spare, next_count, in_last && !ends_evenly};
    if (clear || flushing && room) {spare, count, flushing} <= '0;
  end

  cross_fifo #(.WIDTH(69)) beats (
      .clk, .clear, .in_valid(flushing || in_valid && full), .in_ready(room),
      .in_data(flushing ? {1'b1, 4'(count), 64'(spare)} : {ends_evenly, 4'd8, word}),
      .out_valid, .out_ready, .out_data({out_last, out_bytes, out_data}));
endmodule
