// The fill level of a queue with six slots. With BROKEN defined, a push is accepted when it is full.
module fifo (input clk, input push, input pop);
  reg [2:0] level = 0;
  reg empty = 1;
  reg last_was_push;  // free at reset

`ifdef BROKEN
  wire accepts = push && level <= 6;
`else
  wire accepts = push && level < 6;
`endif
  wire [2:0] following = level + accepts - pop;

  always @(posedge clk) begin
    level <= following;
    empty <= following == 0;
    last_was_push <= push;
  end

  always @* begin
    assume (!(pop && empty));
    assert (level <= 6);
    assert (!(empty && last_was_push) || level == 0);
  end
endmodule
