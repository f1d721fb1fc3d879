// All the algebra of a round, as a pipeline that several jobs share:
//
//   x' or v -> exponents -> lift -> scaler -> syndrome -> s
//                 '-> v     u' or y -'  '-> y
//
// Vectors from the samplers enter as elements. Those of a key or signature are packed words.
module cross_arithmetic #(
    parameter int N = 127,
    parameter int K = 76,
    parameter int M = 0,  // 0 for R-SDP
    parameter int LANES = 2,  // 1 for R-SDP(G)
    localparam int P = M == 0 ? 127 : 509,
    localparam int Z = M == 0 ? 7 : 127,
    localparam int PB = $clog2(P),
    localparam int ZB = $clog2(Z)
) (
    input  logic                clk,
    input  logic                clear,
    input  logic                job_valid,
    output logic                job_ready,
    input  logic [         2:0] job,
    input  logic [      PB-1:0] job_a,
    input  logic                load_w,  // x_data is part of W
    input  logic                x_valid,
    output logic                x_ready,
    input  logic [LANES*ZB-1:0] x_data,
    input  logic                load_v,  // u_data is part of V
    input  logic                u_valid,
    output logic                u_ready,
    input  logic [LANES*PB-1:0] u_data,
    input  logic [        63:0] in_data,
    input  logic                s_in_valid,
    output logic                s_in_ready,
    input  logic                v_in_valid,
    output logic                v_in_ready,
    input  logic                y_in_valid,
    output logic                y_in_ready,
    output logic                s_valid,
    input  logic                s_ready,
    output logic [        63:0] s_data,
    output logic                v_valid,
    input  logic                v_ready,
    output logic [        63:0] v_data,
    output logic                y_valid,
    input  logic                y_ready,
    output logic [        63:0] y_data,
    output logic                malformed_key,
    output logic                malformed_response
);
  `include "cross_codes.svh"

  localparam int D = M == 0 ? N : M;

  // Each stage has its own queue of jobs, because each is at a different round.
  logic [2:0] room, queued, taken, exponents_job, scaler_job;
  logic [PB-1:0] scaler_a, syndrome_a;
  wire new_job = job_valid && job_ready;
  assign job_ready = &room;

  cross_fifo #(.WIDTH(3)) exponents_jobs (
      .clk, .clear, .in_valid(new_job), .in_ready(room[0]), .in_data(job),
      .out_valid(queued[0]), .out_ready(taken[0]), .out_data(exponents_job));
  cross_fifo #(.WIDTH(3 + PB)) scaler_jobs (
      .clk, .clear, .in_valid(new_job), .in_ready(room[1]), .in_data({job, job_a}),
      .out_valid(queued[1]), .out_ready(taken[1]), .out_data({scaler_job, scaler_a}));
  cross_fifo #(.WIDTH(PB)) syndrome_jobs (
      .clk, .clear, .in_valid(new_job && job != JOB_RESPOND && job != JOB_OPEN), .in_ready(room[2]),
      .in_data(job_a), .out_valid(queued[2]), .out_ready(taken[2]), .out_data(syndrome_a));

  logic [PB-1:0] key_s;
  logic [LANES*ZB-1:0] their_v;
  logic [LANES*PB-1:0] their_y;
  logic key_s_valid, their_v_valid, their_v_ready, their_y_valid, their_y_ready;
  logic malformed_v, malformed_y;
  assign malformed_response = malformed_v || malformed_y;

  cross_unpacker #(.Q(P), .LENGTH(N - K), .LANES(1)) unpack_s (
      .clk, .clear, .in_valid(s_in_valid), .in_ready(s_in_ready), .in_data,
      .out_valid(key_s_valid), .out_ready(1'b1), .out_data(key_s), .malformed(malformed_key));
  cross_unpacker #(.Q(Z), .LENGTH(D), .LANES(LANES)) unpack_v (
      .clk, .clear, .in_valid(v_in_valid), .in_ready(v_in_ready), .in_data,
      .out_valid(their_v_valid), .out_ready(their_v_ready), .out_data(their_v),
      .malformed(malformed_v));
  cross_unpacker #(.Q(P), .LENGTH(N), .LANES(LANES)) unpack_y (
      .clk, .clear, .in_valid(y_in_valid), .in_ready(y_in_ready), .in_data,
      .out_valid(their_y_valid), .out_ready(their_y_ready), .out_data(their_y),
      .malformed(malformed_y));

  logic [LANES*ZB-1:0] our_v, short_e, e;
  logic our_v_valid, our_v_ready, short_e_valid, short_e_ready, e_valid, e_ready;

  cross_exponents #(.Z(Z), .D(D), .LANES(LANES)) exponents (
      .clk, .clear, .job_valid(queued[0]), .job_ready(taken[0]), .job(exponents_job),
      .sampled_valid(x_valid), .sampled_ready(x_ready), .sampled(x_data),
      .received_valid(their_v_valid), .received_ready(their_v_ready), .received(their_v),
      .v_valid(our_v_valid), .v_ready(our_v_ready), .v_data(our_v),
      .out_valid(short_e_valid), .out_ready(short_e_ready), .out_data(short_e));

  if (M == 0) begin : g_rsdp
    wire unused_load_w = load_w;
    assign {e_valid, e, short_e_ready} = {short_e_valid, short_e, e_ready};
  end else begin : g_rsdpg
    cross_lift #(.Z(Z), .N(N), .M(M)) lift (
        .clk, .clear, .load_w, .w_data(x_data),
        .in_valid(short_e_valid), .in_ready(short_e_ready), .in_data(short_e),
        .out_valid(e_valid), .out_ready(e_ready), .out_data(e));
  end

  logic [LANES*PB-1:0] scaled;
  logic [PB-1:0] our_s;
  logic scaled_valid, is_response, our_y_ready, syndrome_ready, our_s_valid, our_s_ready;

  cross_scaler #(.P(P), .Z(Z), .N(N), .LANES(LANES)) scaler (
      .clk, .clear, .job_valid(queued[1]), .job_ready(taken[1]), .job(scaler_job), .job_a(scaler_a),
      .e_valid, .e_ready, .e_data(e),
      .sampled_valid(u_valid), .sampled_ready(u_ready), .sampled(u_data),
      .received_valid(their_y_valid), .received_ready(their_y_ready), .received(their_y),
      .out_valid(scaled_valid), .out_ready(is_response ? our_y_ready : syndrome_ready),
      .out_data(scaled), .out_response(is_response));

  cross_syndrome #(.P(P), .N(N), .K(K), .LANES(LANES)) syndrome (
      .clk, .clear, .load_v, .v_data(u_data), .load_s(key_s_valid), .s_data(key_s),
      .a_valid(queued[2]), .a_ready(taken[2]), .a_data(syndrome_a),
      .in_valid(scaled_valid && !is_response), .in_ready(syndrome_ready), .in_data(scaled),
      .out_valid(our_s_valid), .out_ready(our_s_ready), .out_data(our_s));

  cross_packer #(.B(PB), .LENGTH(N - K), .LANES(1)) pack_s (
      .clk, .clear, .in_valid(our_s_valid), .in_ready(our_s_ready), .in_data(our_s),
      .out_valid(s_valid), .out_ready(s_ready), .out_data(s_data));
  cross_packer #(.B(ZB), .LENGTH(D), .LANES(LANES)) pack_v (
      .clk, .clear, .in_valid(our_v_valid), .in_ready(our_v_ready), .in_data(our_v),
      .out_valid(v_valid), .out_ready(v_ready), .out_data(v_data));
  cross_packer #(.B(PB), .LENGTH(N), .LANES(LANES)) pack_y (
      .clk, .clear, .in_valid(scaled_valid && is_response), .in_ready(our_y_ready),
      .in_data(scaled), .out_valid(y_valid), .out_ready(y_ready), .out_data(y_data));
endmodule
