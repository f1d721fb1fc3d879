// Turns a task into XOF streams for the expander and jobs for the arithmetic, round by round or
// node by node. It plans the next stream while the current one is being computed.
module cross_planner #(
    parameter int T = 157,
    parameter bit FLAT = 1,
    parameter int PB = 7,  // bits of an element of F_p
    localparam int NW = $clog2(FLAT ? T + 5 : 2 * T - 1)
) (
    input  logic          clk,
    input  logic          clear,
    input  logic          verifying,
    input  logic          start,
    input  logic [   3:0] start_task,
    output logic          idle,
    input  logic          chall1_valid,
    input  logic [PB-1:0] chall1_less_one,
    output logic [NW-1:0] node,
    input  logic          seeded,
    output logic          stream_valid,
    input  logic          stream_ready,
    output logic [   3:0] stream_task,
    output logic [  15:0] stream_domain,
    output logic [NW-1:0] stream_node,
    output logic [NW-1:0] stream_first_child,
    output logic [   6:0] stream_children,
    output logic          job_valid,
    input  logic          job_ready,
    output logic [   2:0] job,
    output logic [PB-1:0] job_a
);
  `include "cross_codes.svh"

  localparam int RANKS = FLAT ? 5 : T - 1, TW = $clog2(T);

  typedef enum logic [1:0] {IDLE, LOCATE, LOOK_UP, ISSUE} step_t;
  step_t step;
  logic [3:0] current, stream;
  logic [NW-1:0] index, leaf, inner, first_child, unused_rank;
  logic [TW-1:0] challenges;
  logic [6:0] children;
  logic [15:0] domain;
  logic is_seeded, second_stream, has_stream, has_job, last, unused_last;

  cross_tree_shape #(.T(T), .FLAT(FLAT)) shape (
      .round(index), .leaf, .rank(index), .inner, .first_child, .children,
      .node, .last_child(unused_last), .parent_rank(unused_rank));

  cross_ram #(.WIDTH(PB), .DEPTH(T), .REGISTERED(1)) chall1 (
      .clk, .clear, .write(chall1_valid), .write_address(challenges),
      .write_data(chall1_less_one + 1'b1), .read_address(TW'(index)), .read_data(job_a));

  always_comb begin
    {stream, has_stream, has_job, job} = {current, 2'b10, JOB_KEY};
    last = index == NW'(T - 1);
    case (current)
      TASK_CHILDREN: {has_stream, last} = {!verifying || is_seeded, index == NW'(RANKS - 1)};
      TASK_CMT1: has_stream = is_seeded == verifying;
      TASK_COMMIT: begin
        stream = second_stream ? TASK_CMT1 : TASK_ROUND;
        {has_job, job} = {!second_stream, JOB_COMMIT};
      end
      TASK_RESPOND: begin
        {stream, has_stream, has_job} = {TASK_ROUND, !verifying || is_seeded, 1'b1};
        job = has_stream ? JOB_RESPOND : JOB_CHECK;
      end
      TASK_OPEN: {stream, has_stream, has_job, job} = {TASK_ROUND, {2{!is_seeded}}, JOB_OPEN};
      default: {has_job, last} = {current == TASK_SECRET, 1'b1};
    endcase

    case (stream)
      TASK_KEY_SEEDS: domain = 16'(3 * T + 1);
      TASK_MATRICES: domain = 16'(3 * T + 2);
      TASK_SECRET: domain = 16'(3 * T + 3);
      TASK_CHALL1: domain = 16'(3 * T - 1);
      TASK_CHALL2: domain = 16'(3 * T);
      TASK_CHILDREN: domain = 16'(node);
      default: domain = {stream == TASK_CMT1, 15'(2 * T - 1) + 15'(index)};
    endcase
  end

  wire issue = step == ISSUE && job_ready && !(has_stream && stream_valid);
  assign job_valid = issue && has_job;
  assign idle = step == IDLE && !stream_valid;

  always_ff @(posedge clk) begin
    if (chall1_valid) challenges <= challenges + 1'b1;
    if (stream_ready) stream_valid <= 1'b0;
    if (issue && has_stream) begin
      {stream_valid, stream_task, stream_domain, stream_node} <= {1'b1, stream, domain, node};
      {stream_first_child, stream_children} <= {first_child, children};
    end

    case (step)
      IDLE: if (start) begin
        {current, index} <= {start_task, NW'(0)};
        step <= LOCATE;
      end
      LOCATE: begin
        node <= current == TASK_CHILDREN ? inner : leaf;
        step <= LOOK_UP;
      end
      LOOK_UP: begin
        is_seeded <= seeded;
        step <= ISSUE;
      end
      default: if (issue) begin
        second_stream <= current == TASK_COMMIT && !second_stream;
        if (current != TASK_COMMIT || second_stream) begin
          index <= last ? '0 : index + 1'b1;
          step  <= last ? IDLE : LOCATE;
        end
      end
    endcase

    if (clear) begin
      step <= IDLE;
      {current, index, node, challenges, is_seeded, second_stream, stream_valid} <= '0;
      {stream_task, stream_domain, stream_node, stream_first_child, stream_children} <= '0;
    end
  end
endmodule
