// A memory with one write port and one read port. DEPTH + 2 cycles of `clear` zero all of it.
module cross_ram #(
    parameter int WIDTH = 64,
    parameter int DEPTH = 32,
    parameter bit REGISTERED = 0,  // reads take a cycle, which block RAM needs
    localparam int AW = $clog2(DEPTH)
) (
    input  logic             clk,
    input  logic             clear,
    input  logic             write,
    input  logic [   AW-1:0] write_address,
    input  logic [WIDTH-1:0] write_data,
    input  logic [   AW-1:0] read_address,
    output logic [WIDTH-1:0] read_data
);
  logic [WIDTH-1:0] cells[DEPTH];
  logic [AW-1:0] sweep;

  always_ff @(posedge clk) begin
    if (clear && sweep < AW'(DEPTH - 1)) sweep <= sweep + 1'b1;
    else sweep <= '0;
    if (clear || write) cells[clear ? sweep : write_address] <= clear ? '0 : write_data;
  end

  if (REGISTERED) begin : g_registered
    always_ff @(posedge clk) read_data <= cells[read_address];
  end else begin : g_direct
    assign read_data = cells[read_address];
  end
endmodule
