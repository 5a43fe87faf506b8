about:
  summary: CEC 2022 function 2
function: 2
dimension: 10
