// One round of Keccak-f[1600] (FIPS 202, section 3.3). Lane (x, y) is at bit 64 (x + 5y).
module cross_keccak_round (
    input  logic [   4:0] index,
    input  logic [1599:0] state,
    output logic [1599:0] next
);
  // Algorithm 2: the offsets are the triangular numbers, along the orbit of lane (1, 0).
  function automatic int rho_offset(input int lane);
    int at;
    at = 1;
    rho_offset = 0;
    for (int t = 0; t < 24; t++) begin
      if (at == lane) rho_offset = (t + 1) * (t + 2) / 2 % 64;
      at = at / 5 + 5 * ((2 * (at % 5) + 3 * (at / 5)) % 5);
    end
  endfunction

  // Algorithm 5: bit j of every round's constant, which goes to bit 2^j - 1 of the lane.
  function automatic logic [31:0] constant_bits(input int j);
    logic [7:0] lfsr;
    lfsr = 8'h01;
    constant_bits = '0;
    for (int t = 0; t < 7 * 24; t++) begin
      if (t % 7 == j) constant_bits[t/7] = lfsr[0];
      lfsr = {lfsr[6:0], 1'b0} ^ (lfsr[7] ? 8'h71 : 8'h00);
    end
  endfunction

  logic [63:0] constant;
  for (genvar z = 0; z < 64; z++) begin : g_iota
    if ((z & (z + 1)) == 0) begin : g_used
      localparam logic [31:0] BITS = constant_bits($clog2(z + 1));
      assign constant[z] = BITS[index];
    end else begin : g_zero
      assign constant[z] = 1'b0;
    end
  end

  wire [63:0] parity[5];
  wire [63:0] theta[5];
  for (genvar x = 0; x < 5; x++) begin : g_theta
    assign parity[x] = state[64*x+:64] ^ state[64*(x+5)+:64] ^ state[64*(x+10)+:64]
                     ^ state[64*(x+15)+:64] ^ state[64*(x+20)+:64];
    assign theta[x] = parity[(x+4)%5] ^ {parity[(x+1)%5][62:0], parity[(x+1)%5][63]};
  end

  wire [63:0] moved[25];
  for (genvar i = 0; i < 25; i++) begin : g_lane
    localparam int X = i % 5, Y = i / 5, OFFSET = rho_offset(i);
    wire [63:0] mixed = state[64*i+:64] ^ theta[X];
    assign moved[Y+5*((2*X+3*Y)%5)] = mixed << OFFSET | mixed >> (64 - OFFSET);
    assign next[64*i+:64] = moved[i] ^ (~moved[(X+1)%5+5*Y] & moved[(X+2)%5+5*Y])
                          ^ (i == 0 ? constant : 64'b0);
  end
endmodule
