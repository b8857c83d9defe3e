"""Any input as typed columns, and the matrices that hold their exact cells."""
