// H(x, domain) for x of any length, in pieces of up to 8 bytes. It keeps two hashes, so that short
// ones can interrupt a long one; changing over takes a cycle.
module cross_hasher #(
    parameter int L = 16  // a digest has 2L bytes
) (
    input  logic        clk,
    input  logic        clear,
    input  logic        long_hash,  // which of the two the ports refer to
    input  logic        in_valid,
    output logic        in_ready,
    input  logic [63:0] in_data,    // zero beyond in_bytes
    input  logic [ 3:0] in_bytes,
    input  logic        finish,     // hold it until the digest has been read
    input  logic [14:0] domain,
    output logic        out_valid,
    input  logic        out_ready,
    output logic [63:0] out_data
);
  localparam int RATE = L == 16 ? 21 : 17;  // lanes
  localparam int WORDS = L / 4;

  logic [1599:0] state, next, parked_state;
  logic [55:0] spare, next_spare, parked_spare;  // bytes that do not yet fill a lane
  logic [2:0] count, next_count, parked_count;
  logic [4:0] lane, parked_lane, round;
  logic is_long, permuting, padding, ended;
  logic [63:0] word;
  logic full;

  wire absorbing = !permuting && !padding && !ended;
  wire swapping = absorbing && long_hash != is_long;
  assign in_ready = absorbing && !swapping;
  wire taking = in_ready && (in_valid || finish);
  wire pad_now = padding && !permuting;
  wire adding = taking && full || pad_now;
  wire emptied = out_valid && out_ready && lane == 5'(WORDS - 1);

  cross_byte_joiner joiner (
      .spare, .count, .data(padding ? 64'h1f : finish ? 64'({1'b1, domain}) : in_data),
      .bytes(finish ? 4'd2 : in_bytes), .word, .full, .next_spare, .next_count);

  cross_keccak_round keccak (.index(round), .state, .next);

  wire [64*WORDS-1:0] digest = state[64*WORDS-1:0];
  assign out_valid = ended && !permuting;
  assign out_data  = digest[{lane[$clog2(WORDS)-1:0], 6'b0}+:64];

  for (genvar i = 0; i < 25; i++) begin : g_lane
    logic [63:0] value;
    assign state[64*i+:64] = value;
    always_ff @(posedge clk) begin
      if (permuting) value <= next[64*i+:64];
      else if (swapping) value <= parked_state[64*i+:64];
      else if (i < RATE && adding && lane == 5'(i)) value <= value ^ word;
      // The last bit of the padding. `word` never sets it too, since it ends with 0x1f.
      if (i == RATE - 1 && pad_now) value[63] <= !value[63];
      if (clear || emptied) value <= '0;
    end
  end

  always_ff @(posedge clk) begin
    if (clear) {parked_state, parked_spare, parked_count, parked_lane} <= '0;
    else if (swapping)
      {parked_state, parked_spare, parked_count, parked_lane} <= {state, spare, count, lane};
  end

  always_ff @(posedge clk) begin
    if (swapping)
      {is_long, spare, count, lane} <= {long_hash, parked_spare, parked_count, parked_lane};
    if (taking) {spare, count, padding} <= {next_spare, next_count, finish};
    if (taking && full || out_valid && out_ready) lane <= lane + 1'b1;
    if (taking && full && lane == 5'(RATE - 1)) {permuting, lane} <= {1'b1, 5'd0};
    if (pad_now) {permuting, ended, padding, lane} <= {3'b110, 5'd0};
    if (permuting) round <= round + 1'b1;
    if (permuting && round == 23) {permuting, round} <= '0;
    if (clear || emptied) {spare, count, lane, ended} <= '0;
    if (clear) {is_long, permuting, padding, round} <= '0;
  end
endmodule
