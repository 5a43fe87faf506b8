about:
  summary: CEC 2022 function 3
function: 3
dimension: 10
