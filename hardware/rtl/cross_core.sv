// CROSS key generation, signing and verifying for one parameter set. ../README.md describes
// the ports. A beat moves on a rising edge at which its valid and ready are both high.
module cross_core #(
    parameter int SET = 0  // 0 to 17, as in cross_sets.svh
) (
    input  logic        clk,
    input  logic        reset,
    input  logic        command_valid,
    output logic        command_ready,
    input  logic [ 1:0] command,
    input  logic        in_valid,
    output logic        in_ready,
    input  logic [63:0] in_data,
    input  logic [ 3:0] in_bytes,
    input  logic        in_last,
    input  logic        random_valid,
    output logic        random_ready,
    input  logic [63:0] random_data,
    output logic        out_valid,
    input  logic        out_ready,
    output logic [63:0] out_data,
    output logic [ 3:0] out_bytes,
    output logic        out_last,
    output logic        status_valid,
    input  logic        status_ready,
    output logic [ 2:0] status
);
  `include "cross_codes.svh"
  `include "cross_sets.svh"

  if (SET < 0 || SET > 17) begin : g_check
    $error("SET must be from 0 to 17");
  end

  function automatic int bytes_of(input int bits);
    bytes_of = (bits + 7) / 8;
  endfunction

  localparam int L = code_parameter(SET, 0) / 8;
  localparam int N = code_parameter(SET, 1), K = code_parameter(SET, 2), M = code_parameter(SET, 3);
  localparam int E_BUDGET = bytes_of(code_parameter(SET, 4));
  localparam int U_BUDGET = bytes_of(code_parameter(SET, 5));
  localparam int V_BUDGET = bytes_of(code_parameter(SET, 6));
  localparam int W_BUDGET = bytes_of(code_parameter(SET, 7));
  localparam int T = round_parameter(SET, 0), W = round_parameter(SET, 1);
  localparam int TREE_NODES = round_parameter(SET, 2);
  localparam int CHALL1_BUDGET = bytes_of(round_parameter(SET, 3));
  localparam int CHALL2_BUDGET = bytes_of(round_parameter(SET, 4));

  localparam bit FLAT = SET % 3 == 0;
  localparam int P = M == 0 ? 127 : 509, Z = M == 0 ? 7 : 127, D = M == 0 ? N : M;
  localparam int PB = $clog2(P), ZB = $clog2(Z);
  localparam int NODES = FLAT ? T + 5 : 2 * T - 1, NW = $clog2(NODES);
  // Elements in a cycle: as many as keep pace with the XOF.
  localparam int LANES = M == 0 ? 2 : 1;
  // Zeros need a few cycles to pass from the memories through the registers behind them.
  localparam int SETTLING = 8;

  if (NODES < K) begin : g_check_clearing
    $error("the short clearing must cover the matrix V too");
  end

  // Control: the supervisor, the sequencer and the mover.

  logic clear, generating, verifying, program_finished, mover_idle, writer_idle;
  logic wrong_key_length, wrong_signature_length, mismatch, malformed_key, malformed_response;

  cross_supervisor #(
      .FULL_CYCLES(NODES * L / 4 + SETTLING), .SHORT_CYCLES(NODES + SETTLING)
  ) supervisor (
      .clk, .reset, .command_valid, .command_ready, .command, .status_valid, .status_ready, .status,
      .clear, .generating, .verifying, .finished(program_finished && mover_idle && writer_idle),
      .wrong_key_length, .malformed_key, .wrong_signature_length,
      .rejected(mismatch || malformed_response));

  logic move_valid, move_ready, move_long_hash, cover_known, seeded, covered;
  logic [3:0] move_source;
  logic [12:0] move_targets, move_bytes;
  logic [NW-1:0] move_address, node;
  logic [14:0] move_domain;

  cross_sequencer #(
      .L(L), .T(T), .W(W), .FLAT(FLAT), .TREE_NODES(TREE_NODES),
      .S_BYTES(bytes_of((N - K) * PB)), .V_BYTES(bytes_of(D * ZB)), .Y_BYTES(bytes_of(N * PB))
  ) sequencer (
      .clk, .clear, .generating, .verifying, .wrong_key_length, .finished(program_finished),
      .cover_known, .node, .seeded, .covered, .move_valid, .move_ready, .source(move_source),
      .targets(move_targets), .address(move_address), .bytes(move_bytes),
      .long_hash(move_long_hash), .domain(move_domain));

  logic [3:0] source, want, input_bytes, bytes;
  logic [NW-1:0] address;
  logic [1:0] seed_word;
  logic [14:0] domain;
  logic [11:0] valid, taken;
  logic [12:0] blocked, written;
  logic [63:0] input_data, xof_data, digest_data, s_data, v_data, y_data, data;
  logic [8*L-1:0] seed;
  logic long_hash, input_valid, input_last, xof_valid, digest_valid, s_valid, v_valid, y_valid;
  logic writer_ready, hasher_ready, expansion_idle, s_in_ready, v_in_ready, y_in_ready;

  cross_mover #(.L(L), .NODES(NODES)) mover (
      .clk, .clear, .move_valid, .move_ready, .move_source, .move_targets, .move_address,
      .move_bytes, .move_long_hash, .move_domain, .idle(mover_idle),
      .source, .address, .seed_word, .want, .long_hash, .domain, .valid, .taken,
      .input_data, .input_bytes, .input_last, .random_data, .seed, .xof_data, .digest_data,
      .s_data, .v_data, .y_data, .blocked, .written, .data, .bytes,
      .wrong_key_length, .wrong_signature_length, .mismatch);

  always_comb begin
    valid = '1;
    {valid[FROM_INPUT], valid[FROM_REST]} = {2{input_valid}};
    valid[FROM_RANDOM] = random_valid;
    {valid[FROM_XOF], valid[FROM_DIGEST]} = {xof_valid, digest_valid};
    {valid[FROM_S], valid[FROM_V], valid[FROM_Y]} = {s_valid, v_valid, y_valid};
  end

  assign blocked = {13{!writer_ready}} & TO_OUTPUT | {13{!hasher_ready}} & TO_HASH
                 | {13{!expansion_idle}} & (TO_OPERAND | TO_SEED | TO_PLANNER)
                 | {13{!s_in_ready}} & TO_S | {13{!v_in_ready}} & TO_V | {13{!y_in_ready}} & TO_Y;

  // The ports, and the hashes.

  // Random words go only to targets that wait for the expander.
  assign random_ready = source == FROM_RANDOM && expansion_idle;
  wire unused_taken = ^taken;  // the memories and the random port need no such signal

  cross_packet_reader reader (
      .clk, .clear, .in_valid, .in_ready, .in_data, .in_bytes, .in_last,
      .enable(source == FROM_INPUT || source == FROM_REST), .want, .out_valid(input_valid),
      .out_ready(taken[FROM_INPUT] || taken[FROM_REST]), .out_data(input_data),
      .out_bytes(input_bytes), .out_last(input_last), .close(source == FROM_REST));

  cross_packet_writer writer (
      .clk, .clear, .in_valid(|(written & TO_OUTPUT)), .in_ready(writer_ready), .in_data(data),
      .in_bytes(want), .in_last(|(written & TO_PACKET_END)),
      .out_valid, .out_ready, .out_data, .out_bytes, .out_last, .idle(writer_idle));

  cross_hasher #(.L(L)) hasher (
      .clk, .clear, .long_hash, .in_valid(|(written & TO_HASH)), .in_ready(hasher_ready),
      .in_data(data), .in_bytes(bytes), .finish(source == FROM_DIGEST), .domain,
      .out_valid(digest_valid), .out_ready(taken[FROM_DIGEST]), .out_data(digest_data));

  // Expansion, which runs a task at a time beside the mover.

  logic planner_idle, expander_idle, fz_idle, fp_idle, shuffling;
  logic stream_valid, stream_ready, job_valid, job_ready, planned_seeded;
  logic [3:0] stream_task;
  logic [15:0] stream_domain;
  logic [NW-1:0] planned_node, stream_node, stream_first_child, child_node;
  logic [6:0] stream_children;
  logic [2:0] job;
  logic [PB-1:0] job_a;
  logic [63:0] expanded, fz_data;
  logic [1:0] sample_kind, child_word, x_kind, u_kind;
  logic expanded_last, fz_valid, fz_ready, fz_last, fp_valid, fp_ready, child_valid;
  logic shuffle_valid, shuffle_ready, cmt1_valid, cmt1_ready, b_valid, b_seeded;
  logic x_valid, x_ready, u_valid, u_ready;
  logic [LANES*ZB-1:0] x_data;
  logic [LANES*PB-1:0] u_data;

  wire start = |(written & TO_PLANNER);

  always_ff @(posedge clk) begin
    if (shuffle_valid) shuffling <= 1'b1;
    if (clear || cover_known) shuffling <= 1'b0;
    expansion_idle <= !start && planner_idle && expander_idle && fz_idle && fp_idle && !shuffling;
  end

  cross_planner #(.T(T), .FLAT(FLAT), .PB(PB)) planner (
      .clk, .clear, .verifying, .start, .start_task(address[3:0]), .idle(planner_idle),
      .chall1_valid(u_valid && u_kind == SAMPLE_CHALL1), .chall1_less_one(u_data[PB-1:0]),
      .node(planned_node), .seeded(planned_seeded), .stream_valid, .stream_ready, .stream_task,
      .stream_domain, .stream_node, .stream_first_child, .stream_children,
      .job_valid, .job_ready, .job, .job_a);

  cross_expander #(
      .L(L), .NW(NW), .E_BYTES(E_BUDGET), .U_BYTES(U_BUDGET), .W_BYTES(W_BUDGET),
      .V_BYTES(V_BUDGET), .CHALL1_BYTES(CHALL1_BUDGET), .CHALL2_BYTES(CHALL2_BUDGET)
  ) expander (
      .clk, .clear, .operand_valid(|(written & TO_OPERAND)), .operand_word(data),
      .stream_valid, .stream_ready, .stream_task, .stream_domain, .stream_first_child,
      .stream_children, .seed, .idle(expander_idle), .data(expanded), .last(expanded_last),
      .sample_kind, .fz_valid, .fz_ready, .fz_data, .fz_last, .fp_valid, .fp_ready,
      .shuffle_valid, .shuffle_ready, .digest_valid(cmt1_valid), .digest_ready(cmt1_ready),
      .child_valid, .child_node, .child_word);

  cross_fifo #(.WIDTH(64)) xof_words (
      .clk, .clear, .in_valid(cmt1_valid), .in_ready(cmt1_ready), .in_data(expanded),
      .out_valid(xof_valid), .out_ready(taken[FROM_XOF]), .out_data(xof_data));

  // The mover uses the seeds only while the expander is idle.
  cross_seed_memory #(.L(L), .NODES(NODES)) seeds (
      .clk, .clear, .write(child_valid || |(written & TO_SEED)),
      .write_node(child_valid ? child_node : address),
      .write_word(child_valid ? child_word : seed_word), .write_data(child_valid ? expanded : data),
      .read_node(source == FROM_SEED ? address : stream_node), .seed);

  cross_shuffle #(.T(T), .W(W)) shuffle (
      .clk, .clear, .in_valid(shuffle_valid), .in_ready(shuffle_ready), .in_data(expanded),
      .in_last(expanded_last), .out_valid(b_valid), .out_seeded(b_seeded));

  cross_cover #(.T(T), .FLAT(FLAT)) cover_finder (
      .clk, .clear, .in_valid(b_valid), .in_seeded(b_seeded), .known(cover_known),
      .node, .seeded, .covered, .second_node(planned_node), .second_seeded(planned_seeded));

  cross_sampler #(
      .Q(Z), .LANES(LANES), .LENGTH(D), .ROWS(M), .COLUMNS(N - M), .ROUNDS(0)
  ) fz_sampler (
      .clk, .clear, .in_valid(fz_valid), .in_ready(fz_ready), .in_data(fz_data), .in_last(fz_last),
      .in_kind(sample_kind), .out_valid(x_valid), .out_ready(x_ready || x_kind != SAMPLE_VECTOR),
      .out_data(x_data), .out_kind(x_kind), .idle(fz_idle));

  cross_sampler #(
      .Q(P), .LANES(LANES), .LENGTH(N), .VECTOR_SKIP(E_BUDGET % 8 * 8),
      .ROWS(K), .COLUMNS(N - K), .MATRIX_SKIP(W_BUDGET % 8 * 8), .ROUNDS(T)
  ) fp_sampler (
      .clk, .clear, .in_valid(fp_valid), .in_ready(fp_ready), .in_data(expanded),
      .in_last(expanded_last), .in_kind(sample_kind), .out_valid(u_valid),
      .out_ready(u_ready || u_kind != SAMPLE_VECTOR), .out_data(u_data), .out_kind(u_kind),
      .idle(fp_idle));

  cross_arithmetic #(.N(N), .K(K), .M(M), .LANES(LANES)) arithmetic (
      .clk, .clear, .job_valid, .job_ready, .job, .job_a,
      .load_w(x_valid && x_kind == SAMPLE_MATRIX), .x_valid(x_valid && x_kind == SAMPLE_VECTOR),
      .x_ready, .x_data,
      .load_v(u_valid && u_kind == SAMPLE_MATRIX), .u_valid(u_valid && u_kind == SAMPLE_VECTOR),
      .u_ready, .u_data,
      .in_data(input_data), .s_in_valid(|(written & TO_S)), .s_in_ready,
      .v_in_valid(|(written & TO_V)), .v_in_ready, .y_in_valid(|(written & TO_Y)), .y_in_ready,
      .s_valid, .s_ready(taken[FROM_S]), .s_data, .v_valid, .v_ready(taken[FROM_V]), .v_data,
      .y_valid, .y_ready(taken[FROM_Y]), .y_data, .malformed_key, .malformed_response);
endmodule
