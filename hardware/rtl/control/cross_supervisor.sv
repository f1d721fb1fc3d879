// Takes a command, lets the core run, clears it, and only then gives the status. A reset clears
// the core too, so an abandoned operation leaves no secret.
module cross_supervisor #(
    parameter int FULL_CYCLES = 650,  // to clear every memory
    parameter int SHORT_CYCLES = 170  // to clear all but the Merkle tree
) (
    input  logic       clk,
    input  logic       reset,
    input  logic       command_valid,
    output logic       command_ready,
    input  logic [1:0] command,
    output logic       status_valid,
    input  logic       status_ready,
    output logic [2:0] status,
    output logic       clear,
    output logic       generating,
    output logic       verifying,
    input  logic       finished,
    input  logic       wrong_key_length,
    input  logic       malformed_key,
    input  logic       wrong_signature_length,
    input  logic       rejected
);
  `include "cross_codes.svh"

  localparam int CW = $clog2(FULL_CYCLES + 1);

  typedef enum logic [2:0] {RESETTING, READY, RUNNING, CLEARING, REPORTING} phase_t;
  phase_t phase;
  logic [CW-1:0] cycles_left;

  assign command_ready = phase == READY;
  assign status_valid  = phase == REPORTING;

  always_ff @(posedge clk) begin
    if (cycles_left != 0) cycles_left <= cycles_left - 1'b1;
    case (phase)
      RESETTING: if (cycles_left == 0) phase <= READY;
      READY: if (command_valid) begin
        {generating, verifying} <= {command == OP_GENERATE, command == OP_VERIFY};
        if (command > OP_VERIFY) {phase, status} <= {REPORTING, STATUS_OPERATION};
        else {phase, clear} <= {RUNNING, 1'b0};
      end
      RUNNING: if (finished) begin
        {phase, clear} <= {CLEARING, 1'b1};
        // A verifier's Merkle tree is public, and key generation has none.
        cycles_left <= generating || verifying ? CW'(SHORT_CYCLES) : CW'(FULL_CYCLES);
        status <= wrong_key_length ? STATUS_KEY_LENGTH
                : malformed_key ? STATUS_KEY_ENCODING
                : wrong_signature_length ? STATUS_SIGNATURE_LENGTH
                : rejected ? STATUS_SIGNATURE : STATUS_OK;
      end
      CLEARING: if (cycles_left == 0) phase <= REPORTING;
      default: if (status_ready) phase <= READY;
    endcase
    if (reset) begin
      {phase, clear, cycles_left} <= {RESETTING, 1'b1, CW'(FULL_CYCLES)};
      {generating, verifying, status} <= '0;
    end
  end
endmodule
