about:
  summary: CEC 2022 function 11
function: 11
dimension: 10
