// The work of a job in F_z: keeps the secret x, gives v = x - x', and picks the exponents to lift.
module cross_exponents #(
    parameter int Z = 7,
    parameter int D = 127,
    parameter int LANES = 2,
    localparam int B = $clog2(Z)
) (
    input  logic               clk,
    input  logic               clear,
    input  logic               job_valid,
    output logic               job_ready,
    input  logic [        2:0] job,
    input  logic               sampled_valid,
    output logic               sampled_ready,
    input  logic [LANES*B-1:0] sampled,
    input  logic               received_valid,
    output logic               received_ready,
    input  logic [LANES*B-1:0] received,
    output logic               v_valid,
    input  logic               v_ready,
    output logic [LANES*B-1:0] v_data,
    output logic               out_valid,
    input  logic               out_ready,
    output logic [LANES*B-1:0] out_data
);
  `include "cross_codes.svh"

  localparam int BEATS = (D + LANES - 1) / LANES, BW = $clog2(BEATS);

  logic [BW-1:0] beat;
  logic [LANES*B-1:0] x, difference;
  logic [2:0] current;
  logic active, v_room, out_room;

  wire checking = current == JOB_CHECK;
  wire able = active && v_room && out_room;
  wire step = able && (checking ? received_valid : sampled_valid);
  wire last = beat == BW'(BEATS - 1);
  assign sampled_ready = able && !checking;
  assign received_ready = able && checking;
  assign job_ready = !active;

  cross_ram #(.WIDTH(LANES * B), .DEPTH(BEATS)) secret (
      .clk, .clear, .write(step && current == JOB_KEY), .write_address(beat), .write_data(sampled),
      .read_address(beat), .read_data(x));

  for (genvar i = 0; i < LANES; i++) begin : g_lane
    wire [B:0] signed_difference = (B + 1)'(x[B*i+:B]) - (B + 1)'(sampled[B*i+:B]);
    // Z = 2^B - 1, so adding Z after a borrow is subtracting one.
    assign difference[B*i+:B] = signed_difference[B-1:0] - B'(signed_difference[B]);
  end
  wire [LANES*B-1:0] v = checking ? received : difference;

  cross_fifo #(.WIDTH(LANES * B)) to_pack (
      .clk, .clear, .in_valid(step && current != JOB_KEY && current != JOB_RESPOND),
      .in_ready(v_room), .in_data(v), .out_valid(v_valid), .out_ready(v_ready), .out_data(v_data));
  cross_fifo #(.WIDTH(LANES * B)) to_lift (
      .clk, .clear, .in_valid(step), .in_ready(out_room),
      .in_data(checking || current == JOB_COMMIT ? v : sampled), .out_valid, .out_ready, .out_data);

  always_ff @(posedge clk) begin
    if (job_valid && job_ready) {active, current} <= {1'b1, job};
    if (step) {active, beat} <= last ? '0 : {1'b1, beat + 1'b1};
    if (clear) {active, current, beat} <= '0;
  end
endmodule
