// SHAKE on `operand || domain` or `seed || operand || domain`, the only inputs that CROSS expands.
// Both fit one block, so they load in one cycle. `load` abandons the previous stream.
module cross_xof #(
    parameter int L = 16  // bytes of a seed
) (
    input  logic            clk,
    input  logic            clear,
    input  logic            load,
    input  logic            with_seed,
    input  logic [ 8*L-1:0] seed,
    input  logic [16*L-1:0] operand,
    input  logic [    15:0] domain,
    output logic            out_valid,
    input  logic            out_ready,
    output logic [    63:0] out_data
);
  localparam int RATE = L == 16 ? 21 : 17;  // lanes
  localparam int INPUT_BITS = 24 * L + 24;

  logic [1599:0] state, next;
  logic [4:0] round, lane;
  logic permuting;

  cross_keccak_round keccak (.index(round), .state, .next);

  wire [INPUT_BITS-1:0] padded = with_seed ? {8'h1f, domain, operand, seed}
                                           : INPUT_BITS'({8'h1f, domain, operand});
  wire [64*RATE-1:0] block = state[64*RATE-1:0];
  assign out_data = block[{lane, 6'b0}+:64];

  always_ff @(posedge clk) begin
    if (clear) state <= '0;
    else if (load) state <= 1600'({1'b1, (64 * RATE - 1)'(padded)});
    else if (permuting) state <= next;

    if (permuting) round <= round + 1'b1;
    if (permuting && round == 23) {permuting, out_valid, round} <= {2'b01, 5'd0};
    if (out_valid && out_ready) begin
      lane <= lane + 1'b1;
      if (lane == 5'(RATE - 1)) {permuting, out_valid, lane} <= {2'b10, 5'd0};
    end
    if (clear || load) {permuting, out_valid, round, lane} <= {!clear, 11'b0};
  end
endmodule
