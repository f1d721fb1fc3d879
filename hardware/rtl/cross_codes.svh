// The codes that units pass to each other. Each module that needs them includes this file, because
// Yosys cannot import a package.

typedef enum logic [1:0] {OP_GENERATE, OP_SIGN, OP_VERIFY} operation_t;

typedef enum logic [2:0] {
  STATUS_OK,
  STATUS_OPERATION,
  STATUS_KEY_LENGTH,
  STATUS_KEY_ENCODING,
  STATUS_SIGNATURE_LENGTH,
  STATUS_SIGNATURE
} status_t;

// Where a move takes its bytes.
typedef enum logic [3:0] {
  FROM_ZERO,
  FROM_INPUT,
  FROM_REST,    // what is left of the input packet, however long
  FROM_RANDOM,
  FROM_SLOT,
  FROM_NODE,    // the Merkle tree
  FROM_SEED,    // the seed tree
  FROM_XOF,
  FROM_DIGEST,  // ends the hash
  FROM_S,
  FROM_V,
  FROM_Y
} source_t;

// Where it puts them: any set of these.
typedef enum logic [12:0] {
  TO_NOWHERE     = 13'h0000,
  TO_OUTPUT      = 13'h0001,
  TO_SLOT        = 13'h0002,
  TO_NODE        = 13'h0004,
  TO_SEED        = 13'h0008,
  TO_HASH        = 13'h0010,
  TO_OPERAND     = 13'h0020,  // the expander's 2L bytes: a key seed, the salt or a digest
  TO_S           = 13'h0040,
  TO_V           = 13'h0080,
  TO_Y           = 13'h0100,
  TO_EXPECT_SLOT = 13'h0200,
  TO_EXPECT_ZERO = 13'h0400,
  TO_PLANNER     = 13'h0800,  // starts the task that the move's address names
  TO_PACKET_END  = 13'h1000   // the output packet ends with this move
} target_t;

// What the expander can be asked for. The first eight are single XOF streams.
typedef enum logic [3:0] {
  TASK_KEY_SEEDS,
  TASK_MATRICES,
  TASK_SECRET,
  TASK_CHALL1,
  TASK_CHALL2,
  TASK_CHILDREN,
  TASK_ROUND,
  TASK_CMT1,
  TASK_COMMIT,   // every round: its vectors, then its cmt1
  TASK_RESPOND,  // every round's y
  TASK_OPEN      // y and v of the answered rounds
} task_t;

// What the arithmetic does with one round.
typedef enum logic [2:0] {
  JOB_KEY,      // x            -> s, and keeps x
  JOB_COMMIT,   // x', u'       -> s', v
  JOB_RESPOND,  // x', u', a    -> y
  JOB_OPEN,     // x', u', a    -> y, v
  JOB_CHECK     // y, v, a      -> s', v
} job_t;

typedef enum logic [1:0] {SAMPLE_VECTOR, SAMPLE_MATRIX, SAMPLE_CHALL1} sample_t;
