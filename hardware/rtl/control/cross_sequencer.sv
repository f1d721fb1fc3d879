// The protocol: key generation, signing and verifying as one program of moves. Names are the
// specification's. Steps without a move run while the mover is busy with the previous one.
module cross_sequencer #(
    parameter int L = 16,
    parameter int T = 157,
    parameter int W = 82,
    parameter bit FLAT = 1,
    parameter int TREE_NODES = 82,
    parameter int S_BYTES = 45,
    parameter int V_BYTES = 48,
    parameter int Y_BYTES = 112,
    localparam int NODES = FLAT ? T + 5 : 2 * T - 1,
    localparam int NW = $clog2(NODES)
) (
    input  logic          clk,
    input  logic          clear,  // the program starts when it ends
    input  logic          generating,
    input  logic          verifying,
    input  logic          wrong_key_length,
    output logic          finished,
    input  logic          cover_known,
    output logic [NW-1:0] node,
    input  logic          seeded,
    input  logic          covered,
    output logic          move_valid,
    input  logic          move_ready,
    output logic [   3:0] source,
    output logic [  12:0] targets,
    output logic [NW-1:0] address,  // a slot, a node or a task
    output logic [  12:0] bytes,
    output logic          long_hash,
    output logic [  14:0] domain
);
  `include "cross_codes.svh"

  // A verifier hashes a round's cmt0 this many rounds after it has read the response, so that it
  // need not wait for the arithmetic. The queues for s' and v hold 32 words: two rounds of any set.
  localparam int LAG = 2;

  typedef enum logic [2:0] {
    SECRET_KEY, SEED_E, SALT, DIGEST_MESSAGE, DIGEST_CMT1, DIGEST_CMT, DIGEST_CHALL1, DIGEST_CHALL2
  } slot_t;

  typedef enum logic [6:0] {
    START, DRAW_KEY, READ_KEY, READ_SYNDROME, CLOSE_KEY, SPLIT_KEY, KEEP_SEED_E, TAKE_SEED_PK,
    MATRICES, READ_MESSAGE, END_MESSAGE, TAKE_SEED_E, SECRET, WRITE_SYNDROME, WRITE_SECRET_KEY,
    DRAW_ROOT_SEED, DRAW_SALT, SEEDS, DROP_SYNDROME, COMMIT,
    LEAF, TEST_LEAF, CMT0_S, CMT0_V, CMT0_SALT, END_CMT0,
    CLIMB, PARENT, TEST_PARENT, CHILDREN, END_PARENT,
    FIND_CMT1, TEST_CMT1, ADD_CMT1, END_CMT1, CMT_ROOT, CMT_CMT1, END_CMT,
    CHALL1_MESSAGE, CHALL1_CMT, CHALL1_SALT, END_CHALL1, CHALL1, RESTORE_SALT, RESPOND,
    ROUND, TEST_ROUND, ADD_Y, READ_Y, READ_V, NEXT_ROUND, CHALL2_CHALL1, END_CHALL2, CHALL2,
    HEAD_SALT, HEAD_CMT, HEAD_CHALL2, COVER, TEST_COVER, COVER_ENTRY, PAD_COVER,
    CMT1S, WRITE_CMT1, OPEN, WRITE_Y, WRITE_V, CLOSE_SIGNATURE, FINISHED
  } step_t;

  logic [6:0] step, next;
  logic [NW-1:0] round, committed, rank, entries;
  logic [NW-1:0] leaf, inner, first_child, parent_rank;
  logic [6:0] children;
  logic last_child, in_proof, answered;

  cross_tree_shape #(.T(T), .FLAT(FLAT)) shape (
      .round(step == LEAF ? committed : round), .leaf, .rank, .inner, .first_child, .children,
      .node, .last_child, .parent_rank);

  wire signing = !generating && !verifying;
  wire falling = in_proof && !FLAT;
  wire last_node = node == (falling ? '0 : NW'(NODES - 1));
  wire last_round = round == NW'(T - 1);
  wire last_answer = round == NW'(T - W - 1);
  wire [3:0] stored = in_proof ? FROM_NODE : FROM_SEED;
  wire [12:0] store = in_proof ? TO_NODE : TO_SEED;
  wire [12:0] entry_bytes = in_proof ? 13'(2 * L) : 13'(L);
  wire [12:0] keep_or_expect = verifying ? TO_EXPECT_SLOT : TO_SLOT;

  // Each is a step that emits a move, and names the step after it.
  `define MOVE(FROM, TO, ADDRESS, BYTES, NEXT) \
    {move_valid, source, targets, address, bytes, next} = \
        {1'b1, 4'(FROM), 13'(TO), NW'(ADDRESS), 13'(BYTES), 7'(NEXT)}
  `define SLOT(FROM, TO, NAME, NEXT) `MOVE(FROM, TO, NAME, 2 * L, NEXT)
  `define TASK(NAME, NEXT) `MOVE(FROM_ZERO, TO_PLANNER, NAME, 1, NEXT)

  always_comb begin
    {move_valid, source, targets, address, bytes} = '0;
    next = step;
    case (step)
      START: next = generating ? DRAW_KEY : READ_KEY;

      // The key, and the message.
      DRAW_KEY: `SLOT(FROM_RANDOM, TO_SLOT | TO_OPERAND, SECRET_KEY, SPLIT_KEY);
      READ_KEY: `SLOT(FROM_INPUT, TO_OPERAND, 0, verifying ? MATRICES : CLOSE_KEY);
      READ_SYNDROME: `MOVE(FROM_INPUT, TO_S, 0, S_BYTES, CLOSE_KEY);
      CLOSE_KEY: `MOVE(FROM_REST, TO_NOWHERE, 0, 8, verifying ? READ_MESSAGE : SPLIT_KEY);
      SPLIT_KEY: `TASK(TASK_KEY_SEEDS, KEEP_SEED_E);
      KEEP_SEED_E: `SLOT(FROM_XOF, TO_SLOT, SEED_E, TAKE_SEED_PK);
      TAKE_SEED_PK:
        `SLOT(FROM_XOF, TO_OPERAND | (generating ? TO_OUTPUT : TO_NOWHERE), 0, MATRICES);
      MATRICES:
        `TASK(TASK_MATRICES, generating ? TAKE_SEED_E : verifying ? READ_SYNDROME : READ_MESSAGE);
      READ_MESSAGE: `MOVE(FROM_REST, TO_HASH, 0, 8, END_MESSAGE);
      END_MESSAGE:
        `SLOT(FROM_DIGEST, TO_SLOT, DIGEST_MESSAGE,
              verifying ? HEAD_SALT : wrong_key_length ? FINISHED : TAKE_SEED_E);
      TAKE_SEED_E: `SLOT(FROM_SLOT, TO_OPERAND, SEED_E, SECRET);
      SECRET: `TASK(TASK_SECRET, generating ? WRITE_SYNDROME : DRAW_ROOT_SEED);
      WRITE_SYNDROME: `MOVE(FROM_S, TO_OUTPUT | TO_PACKET_END, 0, S_BYTES, WRITE_SECRET_KEY);
      WRITE_SECRET_KEY: `SLOT(FROM_SLOT, TO_OUTPUT | TO_PACKET_END, SECRET_KEY, FINISHED);

      // The round seeds.
      DRAW_ROOT_SEED: `MOVE(FROM_RANDOM, TO_SEED, 0, L, DRAW_SALT);
      DRAW_SALT: `SLOT(FROM_RANDOM, TO_SLOT | TO_OPERAND, SALT, SEEDS);
      SEEDS: `TASK(TASK_CHILDREN, verifying ? COVER : DROP_SYNDROME);
      DROP_SYNDROME: `MOVE(FROM_S, TO_NOWHERE, 0, S_BYTES, COMMIT);
      COMMIT: `TASK(TASK_COMMIT, LEAF);

      // One round's cmt0, and every Merkle node that it completes.
      LEAF: next = TEST_LEAF;
      TEST_LEAF: next = seeded ? CLIMB : CMT0_S;
      CMT0_S: `MOVE(FROM_S, TO_HASH, 0, S_BYTES, CMT0_V);
      CMT0_V: `MOVE(FROM_V, TO_HASH, 0, V_BYTES, CMT0_SALT);
      CMT0_SALT: `SLOT(FROM_SLOT, TO_HASH, SALT, END_CMT0);
      END_CMT0: `SLOT(FROM_DIGEST, TO_NODE, node, CLIMB);
      CLIMB:
        next = last_child ? PARENT : signing ? ADD_CMT1 : round != NW'(T) ? ROUND
             : committed != NW'(T - 1) ? LEAF : CLOSE_SIGNATURE;
      PARENT: next = TEST_PARENT;
      TEST_PARENT: next = seeded ? CLIMB : CHILDREN;
      CHILDREN: `MOVE(FROM_NODE, TO_HASH, first_child, 13'(children) * 13'(2 * L), END_PARENT);
      END_PARENT: `SLOT(FROM_DIGEST, TO_NODE, node, CLIMB);

      // digest_cmt
      FIND_CMT1: next = TEST_CMT1;
      TEST_CMT1: next = ADD_CMT1;
      ADD_CMT1:
        `SLOT(verifying && answered ? FROM_INPUT : FROM_XOF, TO_HASH, 0,
              last_round ? END_CMT1 : verifying ? FIND_CMT1 : LEAF);
      END_CMT1: `SLOT(FROM_DIGEST, TO_SLOT, DIGEST_CMT1, verifying ? RESPOND : CMT_ROOT);
      CMT_ROOT: `SLOT(FROM_NODE, TO_HASH, 0, CMT_CMT1);
      CMT_CMT1: `SLOT(FROM_SLOT, TO_HASH, DIGEST_CMT1, END_CMT);
      END_CMT:
        `SLOT(FROM_DIGEST, keep_or_expect, DIGEST_CMT, verifying ? FINISHED : CHALL1_MESSAGE);

      // The first challenge.
      CHALL1_MESSAGE: `SLOT(FROM_SLOT, TO_HASH, DIGEST_MESSAGE, CHALL1_CMT);
      CHALL1_CMT: `SLOT(FROM_SLOT, TO_HASH, DIGEST_CMT, CHALL1_SALT);
      CHALL1_SALT: `SLOT(FROM_SLOT, TO_HASH, SALT, END_CHALL1);
      END_CHALL1: `SLOT(FROM_DIGEST, TO_SLOT | TO_OPERAND, DIGEST_CHALL1, CHALL1);
      CHALL1: `TASK(TASK_CHALL1, RESTORE_SALT);
      RESTORE_SALT: `SLOT(FROM_SLOT, TO_OPERAND, SALT, verifying ? COVER : RESPOND);

      // The responses, and the second challenge.
      RESPOND: `TASK(TASK_RESPOND, ROUND);
      ROUND: next = TEST_ROUND;
      TEST_ROUND: next = verifying && !seeded ? READ_Y : ADD_Y;
      ADD_Y: `MOVE(FROM_Y, TO_HASH, 0, Y_BYTES, NEXT_ROUND);
      READ_Y: `MOVE(FROM_INPUT, TO_HASH | TO_Y, 0, Y_BYTES, READ_V);
      READ_V: `MOVE(FROM_INPUT, TO_V, 0, V_BYTES, NEXT_ROUND);
      NEXT_ROUND:
        next = verifying && round >= NW'(LAG) ? LEAF : last_round ? CHALL2_CHALL1 : ROUND;
      CHALL2_CHALL1: `SLOT(FROM_SLOT, TO_HASH, DIGEST_CHALL1, END_CHALL2);
      END_CHALL2:
        `SLOT(FROM_DIGEST, keep_or_expect | TO_OPERAND, DIGEST_CHALL2,
              verifying ? CMT_ROOT : CHALL2);
      CHALL2: `TASK(TASK_CHALL2, verifying ? CHALL1_MESSAGE : HEAD_SALT);

      // The signature, written or read.
      HEAD_SALT:
        if (verifying) `SLOT(FROM_INPUT, TO_SLOT, SALT, HEAD_CMT);
        else `SLOT(FROM_SLOT, TO_OUTPUT | TO_OPERAND, SALT, HEAD_CMT);
      HEAD_CMT:
        if (verifying) `SLOT(FROM_INPUT, TO_SLOT, DIGEST_CMT, HEAD_CHALL2);
        else `SLOT(FROM_SLOT, TO_OUTPUT, DIGEST_CMT, HEAD_CHALL2);
      HEAD_CHALL2:
        if (verifying) `SLOT(FROM_INPUT, TO_SLOT | TO_OPERAND, DIGEST_CHALL2, CHALL2);
        else `SLOT(FROM_SLOT, TO_OUTPUT, DIGEST_CHALL2, COVER);
      COVER: if (cover_known) next = TEST_COVER;
      TEST_COVER: next = covered ? COVER_ENTRY : last_node ? PAD_COVER : TEST_COVER;
      COVER_ENTRY:
        `MOVE(verifying ? FROM_INPUT : stored, verifying ? store : TO_OUTPUT, node, entry_bytes,
              last_node ? PAD_COVER : TEST_COVER);
      PAD_COVER:
        if (entries < NW'(TREE_NODES))
          `MOVE(verifying ? FROM_INPUT : FROM_ZERO, verifying ? TO_EXPECT_ZERO : TO_OUTPUT, 0,
                entry_bytes, PAD_COVER);
        else if (verifying) next = in_proof ? CMT1S : SEEDS;
        else next = in_proof ? WRITE_CMT1 : CMT1S;
      CMT1S: `TASK(TASK_CMT1, verifying ? FIND_CMT1 : COVER);
      WRITE_CMT1: `SLOT(FROM_XOF, TO_OUTPUT, 0, last_answer ? OPEN : WRITE_CMT1);
      OPEN: `TASK(TASK_OPEN, WRITE_Y);
      WRITE_Y: `MOVE(FROM_Y, TO_OUTPUT, 0, Y_BYTES, WRITE_V);
      WRITE_V:
        `MOVE(FROM_V, TO_OUTPUT | (last_answer ? TO_PACKET_END : TO_NOWHERE), 0, V_BYTES,
              last_answer ? FINISHED : WRITE_Y);
      CLOSE_SIGNATURE: `MOVE(FROM_REST, TO_NOWHERE, 0, 8, CHALL2_CHALL1);
      default: ;
    endcase
  end

  `undef TASK
  `undef SLOT
  `undef MOVE

  assign finished = step == FINISHED;
  assign domain = step == END_CMT0 ? 15'(2 * T - 1) + 15'(committed) : '0;
  assign long_hash = step == ADD_CMT1 || step == END_CMT1 || step == ADD_Y || step == READ_Y
                  || step == READ_V || step == CHALL2_CHALL1 || step == END_CHALL2;

  wire [NW-1:0] following = falling ? node - 1'b1 : node + 1'b1;

  always_ff @(posedge clk) begin
    if (move_ready || !move_valid) begin
      step <= next;
      case (step)
        LEAF, ROUND, FIND_CMT1: node <= leaf;
        TEST_CMT1: answered <= !seeded;
        CLIMB:
          if (last_child) rank <= parent_rank;
          else committed <= committed + 1'b1;
        PARENT: node <= inner;
        ADD_CMT1, NEXT_ROUND, WRITE_CMT1, WRITE_V: round <= round + 1'b1;
        RESPOND, CMT1S, OPEN: round <= '0;
        COVER: {node, entries} <= {falling ? NW'(NODES - 1) : NW'(0), NW'(0)};
        TEST_COVER: if (!covered) node <= following;
        COVER_ENTRY: {node, entries} <= {following, entries + 1'b1};
        PAD_COVER:
          if (move_valid) entries <= entries + 1'b1;
          else in_proof <= 1'b1;
        default: ;
      endcase
    end
    if (clear) step <= START;
    if (clear) {node, round, committed, rank, entries, in_proof, answered} <= '0;
  end
endmodule
