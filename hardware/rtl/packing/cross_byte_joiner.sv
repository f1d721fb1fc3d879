// Appends up to 8 bytes to up to 7 spare ones. Both inputs are zero beyond their lengths.
module cross_byte_joiner (
    input  logic [55:0] spare,
    input  logic [ 2:0] count,
    input  logic [63:0] data,
    input  logic [ 3:0] bytes,
    output logic [63:0] word,  // the first 8 bytes
    output logic        full,  // there are that many
    output logic [55:0] next_spare,
    output logic [ 2:0] next_count
);
  wire [119:0] joined = 120'(spare) | 120'(data) << {count, 3'b0};
  assign {full, next_count} = bytes + 4'(count);
  assign word = joined[63:0];
  assign next_spare = full ? joined[119:64] : joined[55:0];
endmodule
