about:
  summary: CEC 2022 function 6
function: 6
dimension: 10
