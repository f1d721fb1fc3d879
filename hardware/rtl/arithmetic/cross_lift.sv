// lift() of R-SDP(G): M exponents x in, and the N exponents (x W mod Z, x) out.
module cross_lift #(
    parameter int Z = 127,
    parameter int N = 55,
    parameter int M = 25,
    localparam int B = $clog2(Z)
) (
    input  logic         clk,
    input  logic         clear,
    input  logic         load_w,
    input  logic [B-1:0] w_data,
    input  logic         in_valid,
    output logic         in_ready,
    input  logic [B-1:0] in_data,
    output logic         out_valid,
    input  logic         out_ready,
    output logic [B-1:0] out_data
);
  // x waits for its whole product, and the next x enters meanwhile, so the queues hold 2M.
  localparam int QUEUES = (2 * M + 31) / 32;

  logic [6:0] index;
  logic [B-1:0] product;
  logic matrix_ready, product_valid;
  wire [QUEUES:0] valid, ready;
  wire [B*(QUEUES+1)-1:0] copy;

  wire copying = index >= 7'(N - M);
  assign in_ready = matrix_ready && ready[0];
  assign {valid[0], copy[0+:B]} = {in_valid && in_ready, in_data};
  assign ready[QUEUES] = out_ready && copying;
  assign out_valid = copying ? valid[QUEUES] : product_valid;
  assign out_data = copying ? copy[B*QUEUES+:B] : product;

  cross_matrix #(.Q(Z), .ROWS(M), .COLUMNS(N - M), .LANES(1)) w (
      .clk, .clear, .load(load_w), .load_data(w_data),
      .in_valid(valid[0]), .in_ready(matrix_ready), .in_data,
      .out_valid(product_valid), .out_ready(out_ready && !copying), .out_data(product));

  for (genvar i = 0; i < QUEUES; i++) begin : g_queue
    cross_fifo #(.WIDTH(B)) queue (
        .clk, .clear, .in_valid(valid[i]), .in_ready(ready[i]), .in_data(copy[B*i+:B]),
        .out_valid(valid[i+1]), .out_ready(ready[i+1]), .out_data(copy[B*(i+1)+:B]));
  end

  always_ff @(posedge clk)
    if (clear || out_valid && out_ready) index <= clear || index == 7'(N - 1) ? '0 : index + 1'b1;
endmodule
