// Marks data that may steer control, like ct_declassify in libcross. It is only a wire:
// tests/hardware/test_secrets.py proves that data reaches control by no other way.
module cross_declassify #(
    parameter int WIDTH = 1
) (
    input  logic [WIDTH-1:0] secret,
    output logic [WIDTH-1:0] revealed
);
  assign revealed = secret;
endmodule
