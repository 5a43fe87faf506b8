about:
  summary: CEC 2022 function 8
function: 8
dimension: 10
