about:
  summary: CEC 2022 function 12
function: 12
dimension: 10
