// The element-wise work of a job in F_p: g^e for a key, g^e * u' or g^e * y for a syndrome, and
// u' + a g^e for a response.
module cross_scaler #(
    parameter int P = 127,
    parameter int Z = 7,
    parameter int N = 127,
    parameter int LANES = 2,
    localparam int B = $clog2(P),
    localparam int ZB = $clog2(Z)
) (
    input  logic                clk,
    input  logic                clear,
    input  logic                job_valid,
    output logic                job_ready,
    input  logic [         2:0] job,
    input  logic [       B-1:0] job_a,
    input  logic                e_valid,
    output logic                e_ready,
    input  logic [LANES*ZB-1:0] e_data,
    input  logic                sampled_valid,
    output logic                sampled_ready,
    input  logic [ LANES*B-1:0] sampled,
    input  logic                received_valid,
    output logic                received_ready,
    input  logic [ LANES*B-1:0] received,
    output logic                out_valid,
    input  logic                out_ready,
    output logic [ LANES*B-1:0] out_data,
    output logic                out_response  // it is y, and not the input of a syndrome
);
  `include "cross_codes.svh"

  localparam int BEATS = (N + LANES - 1) / LANES, G = P == 127 ? 2 : 16;

  // Bit `position` of g^e, for every e. A table in logic takes the same time for any index.
  function automatic logic [2**ZB-1:0] power_bits(input int position);
    int power;
    power = 1;
    for (int e = 0; e < 2 ** ZB; e++) begin
      power_bits[e] = (power >> position) % 2 == 1;
      power = power * G % P;
    end
  endfunction

  logic [7:0] beat;
  logic [B-1:0] a;
  logic active, keying, checking, responding, advance;
  logic [1:0] filled, response;
  logic [LANES*B-1:0] reduced;

  wire able = active && advance;
  wire u_valid = keying || (checking ? received_valid : sampled_valid);
  wire step = able && e_valid && u_valid;
  assign e_ready = able && u_valid;
  assign sampled_ready = able && e_valid && !keying && !checking;
  assign received_ready = able && e_valid && checking;
  assign job_ready = !active;

  for (genvar i = 0; i < LANES; i++) begin : g_lane
    logic [B-1:0] looked_up, power, factor, addend;
    logic [2*B-1:0] total;  // at most (P - 1) 2^B

    for (genvar j = 0; j < B; j++) begin : g_bit
      localparam logic [2**ZB-1:0] BITS = power_bits(j);
      assign looked_up[j] = BITS[e_data[ZB*i+:ZB]];
    end

    wire [B-1:0] u = checking ? received[B*i+:B] : sampled[B*i+:B];
    always_ff @(posedge clk) begin
      if (advance) begin
        power  <= looked_up;
        factor <= keying ? B'(1) : responding ? a : u;
        addend <= responding ? u : '0;
        total  <= (2 * B)'(power) * (2 * B)'(factor) + (2 * B)'(addend);
      end
      if (clear) {power, factor, addend, total} <= '0;
    end
    cross_reduce #(.Q(P), .WIDTH(2 * B)) reduce (.value(total), .reduced(reduced[B*i+:B]));
  end

  cross_fifo #(.WIDTH(LANES * B + 1)) results (
      .clk, .clear, .in_valid(filled[1]), .in_ready(advance), .in_data({response[1], reduced}),
      .out_valid, .out_ready, .out_data({out_response, out_data}));

  always_ff @(posedge clk) begin
    if (job_valid && job_ready) begin
      {active, a} <= {1'b1, job_a};
      {keying, checking} <= {job == JOB_KEY, job == JOB_CHECK};
      responding <= job == JOB_RESPOND || job == JOB_OPEN;
    end
    if (step) {active, beat} <= beat == 8'(BEATS - 1) ? '0 : {1'b1, beat + 1'b1};
    if (advance) {filled, response} <= {filled[0], step, response[0], responding};
    if (clear) {active, a, keying, checking, responding, beat, filled, response} <= '0;
  end
endmodule
