// Computes XOF streams, and sends each word to the unit whose budget it is part of.
module cross_expander #(
    parameter int L = 16,
    parameter int NW = 9,
    parameter int E_BYTES = 90,  // the budgets
    parameter int U_BYTES = 141,
    parameter int W_BYTES = 0,
    parameter int V_BYTES = 3504,
    parameter int CHALL1_BYTES = 178,
    parameter int CHALL2_BYTES = 457
) (
    input  logic           clk,
    input  logic           clear,
    input  logic           operand_valid,  // shifts a word in; only while idle
    input  logic [   63:0] operand_word,
    input  logic           stream_valid,
    output logic           stream_ready,
    input  logic [    3:0] stream_task,
    input  logic [   15:0] stream_domain,
    input  logic [ NW-1:0] stream_first_child,
    input  logic [    6:0] stream_children,
    input  logic [8*L-1:0] seed,           // of the stream's node, a cycle after stream_valid
    output logic           idle,
    output logic [   63:0] data,           // for all but the sampler in F_z
    output logic           last,
    output logic [    1:0] sample_kind,
    output logic           fz_valid,
    input  logic           fz_ready,
    output logic [   63:0] fz_data,
    output logic           fz_last,
    output logic           fp_valid,
    input  logic           fp_ready,
    output logic           shuffle_valid,
    input  logic           shuffle_ready,
    output logic           digest_valid,
    input  logic           digest_ready,
    output logic           child_valid,
    output logic [ NW-1:0] child_node,
    output logic [    1:0] child_word
);
  `include "cross_codes.svh"

  // A stream is `fz_bytes` for the sampler in F_z, and then the rest of `bytes` for another unit.
  // The word in which they meet goes to both.
  logic [13:0] stream_fz_bytes, stream_bytes;
  always_comb begin
    stream_fz_bytes = '0;
    case (stream_task)
      TASK_KEY_SEEDS: stream_bytes = 14'(4 * L);
      TASK_MATRICES: {stream_fz_bytes, stream_bytes} = {14'(W_BYTES), 14'(W_BYTES + V_BYTES)};
      TASK_SECRET: {stream_fz_bytes, stream_bytes} = {14'(E_BYTES), 14'(E_BYTES)};
      TASK_CHALL1: stream_bytes = 14'(CHALL1_BYTES);
      TASK_CHALL2: stream_bytes = 14'(CHALL2_BYTES);
      TASK_CHILDREN: stream_bytes = 14'(stream_children) * 14'(L);
      TASK_ROUND: {stream_fz_bytes, stream_bytes} = {14'(E_BYTES), 14'(E_BYTES + U_BYTES)};
      default: stream_bytes = 14'(2 * L);
    endcase
  end

  function automatic logic [63:0] first_bytes(input logic [63:0] word, input logic [13:0] count);
    for (int i = 0; i < 8; i++) first_bytes[8*i+:8] = count > 14'(i) ? word[8*i+:8] : 8'b0;
  endfunction

  logic [16*L-1:0] operand;
  logic [13:0] fz_bytes, bytes;
  logic [63:0] word;
  logic active, word_valid, seed_read, to_fp, to_shuffle, to_digest, to_seeds;

  wire for_fz = fz_bytes != 0;
  wire for_fp = to_fp && fz_bytes < 8;
  wire offered = active && word_valid;
  wire step = offered && (fz_ready || !for_fz) && (fp_ready || !for_fp)
           && (shuffle_ready || !to_shuffle) && (digest_ready || !to_digest);

  assign {data, last} = {first_bytes(word, bytes), bytes <= 8};
  assign {fz_data, fz_last} = {first_bytes(word, fz_bytes), fz_bytes <= 8};
  assign {fz_valid, fp_valid} = {step && for_fz, step && for_fp};
  assign {shuffle_valid, digest_valid} = {offered && to_shuffle, offered && to_digest};
  assign child_valid = offered && to_seeds;
  assign idle = !active;
  assign stream_ready = seed_read && !active;
  wire load = stream_valid && stream_ready;

  cross_xof #(.L(L)) xof (
      .clk, .clear, .load, .with_seed(stream_task >= TASK_CHILDREN), .seed, .operand,
      .domain(stream_domain), .out_valid(word_valid), .out_ready(step && !last), .out_data(word));

  always_ff @(posedge clk) begin
    if (operand_valid) operand <= {operand_word, operand[16*L-1:64]};
    // The next seed may be the one that is being written.
    seed_read <= stream_valid && !load && !child_valid;
    if (step)
      {active, bytes, fz_bytes} <= {!last, bytes - 14'd8, fz_last ? 14'd0 : fz_bytes - 14'd8};
    if (child_valid) child_word <= child_word + 1'b1;
    if (child_valid && child_word == 2'(L / 8 - 1))
      {child_node, child_word} <= {child_node + 1'b1, 2'd0};
    if (load) begin
      {active, bytes, fz_bytes} <= {1'b1, stream_bytes, stream_fz_bytes};
      child_node <= stream_first_child;
      to_fp <= stream_task == TASK_MATRICES || stream_task == TASK_CHALL1
            || stream_task == TASK_ROUND;
      to_digest <= stream_task == TASK_KEY_SEEDS || stream_task == TASK_CMT1;
      {to_shuffle, to_seeds} <= {stream_task == TASK_CHALL2, stream_task == TASK_CHILDREN};
      sample_kind <= stream_task == TASK_MATRICES ? SAMPLE_MATRIX
                   : stream_task == TASK_CHALL1 ? SAMPLE_CHALL1 : SAMPLE_VECTOR;
    end
    if (clear) begin
      {operand, seed_read, active, bytes, fz_bytes, child_node, child_word, sample_kind} <= '0;
      {to_fp, to_digest, to_shuffle, to_seeds} <= '0;
    end
  end
endmodule
