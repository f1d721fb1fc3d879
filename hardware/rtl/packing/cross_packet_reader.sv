// Cuts a packet into pieces of up to 8 bytes. Past its end the pieces are zero, until `close`.
module cross_packet_reader (
    input  logic        clk,
    input  logic        clear,
    input  logic        in_valid,
    output logic        in_ready,
    input  logic [63:0] in_data,
    input  logic [ 3:0] in_bytes,   // read only with in_last
    input  logic        in_last,
    input  logic        enable,     // without it nothing is taken, as it may be the next command's
    input  logic [ 3:0] want,
    output logic        out_valid,
    input  logic        out_ready,
    output logic [63:0] out_data,
    output logic [ 3:0] out_bytes,  // less than `want` only at the end
    output logic        out_last,   // nothing follows this piece
    input  logic        close       // with the last piece: go on to the next packet
);
  logic [127:0] ring;
  logic [3:0] position;
  logic [4:0] count;
  logic half, ended;

  assign in_ready  = enable && !ended && count <= 8;
  assign out_valid = ended || count >= 5'(want);
  assign out_bytes = count >= 5'(want) ? want : count[3:0];
  assign out_last  = ended && count <= 5'(want);

  wire [191:0] unrolled = {ring[63:0], ring};
  wire [ 63:0] window = unrolled[{1'b0, position, 3'b0}+:64];
  for (genvar i = 0; i < 8; i++) begin : g_byte
    assign out_data[8*i+:8] = 4'(i) < want && 5'(i) < count ? window[8*i+:8] : 8'b0;
  end

  wire push = in_valid && in_ready;
  wire pop = out_valid && out_ready;
  wire [3:0] pushed = !push ? 4'd0 : in_last && !in_bytes[3] ? in_bytes : 4'd8;
  wire [4:0] filled = count + 5'(pushed);

  always_ff @(posedge clk) begin
    if (push && half) ring[127:64] <= in_data;
    if (push && !half) ring[63:0] <= in_data;
    if (push) {half, ended} <= {!half, in_last};
    if (pop) position <= position + want;
    count <= pop ? filled - 5'(out_bytes) : filled;
    if (clear || pop && out_last && close) {ring, position, count, half, ended} <= '0;
  end
endmodule
